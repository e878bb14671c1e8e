"""A query takes a core from bulk work, and the work that it stopped is done again."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memoryd.embedding.lanes import Lanes


@pytest.fixture
def lanes(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    return Lanes()


def test_a_query_stops_one_unit_which_runs_again(lanes):
    started, finish, stopped = threading.Semaphore(0), threading.Event(), []

    def encode(unit, run):
        started.release()
        while not finish.wait(0.001):
            if run.options.terminate:
                stopped.append(unit)
                raise RuntimeError("terminated")
        return unit

    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(lanes.map, encode, ["a", "b", "c"])
        assert started.acquire(timeout=60) and started.acquire(timeout=60)
        with lanes.query():
            while not stopped:
                time.sleep(0.001)
            finish.set()
            assert job.result() == ["a", "b", "c"]
    assert len(stopped) == 1


def test_a_real_failure_is_raised_and_frees_its_lane(lanes):
    with pytest.raises(ZeroDivisionError):
        lanes.map(lambda unit, run: 1 / unit, [0, 0, 0])
    assert lanes.map(lambda unit, run: 1 / unit, [1, 2]) == [1, 0.5]


def pairings(lanes, count):
    paired = []
    for _ in range(count):
        with lanes.query() as run:
            paired.append(run.paired)
    return paired


def test_a_query_gets_two_cores_only_while_they_are_free(lanes, monkeypatch):
    waited = [0.0]
    monkeypatch.setattr("memoryd.embedding.lanes._waited", lambda: waited[0])
    assert pairings(lanes, 6) == [False] * 4 + [True] * 2
    assert lanes.map(lambda unit, run: (run.paired, pairings(lanes, 1)), ["bulk"]) == [(False, [False])]
    with lanes.query() as first, lanes.query() as second:
        assert (first.paired, second.paired) == (True, False)
        waited[0] += 0.01
    assert pairings(lanes, 25) == [False] * 24 + [True]
