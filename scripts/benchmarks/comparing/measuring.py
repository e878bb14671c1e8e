"""Puts one system through every measurement. A step that fails costs only its own figures."""

import shutil
import signal
import statistics
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

import psutil

from memoryd.client import Client
from scripts.benchmarks import rig
from scripts.benchmarks.comparing import corpus
from scripts.benchmarks.comparing.corpus import Memory
from scripts.benchmarks.comparing.ours import Memoryd
from scripts.benchmarks.comparing.systems import Session, System

Figures = dict[str, float]

_SEARCHES = 100
_WRITES = 50
# No agent writes back to back, and a system that works after it has answered should be done before the next.
_WRITE_PAUSE_SECONDS = 0.05
_SEARCH_PAUSE_SECONDS = 0.02
_STARTS = 5
_SETTLE_SECONDS = 1
_IDLE_SECONDS = 5
_STEP_SECONDS = 300


@dataclass
class Trial:
    system: System
    folder: Path
    figures: Figures = field(default_factory=dict)

    def attempt(self, step: Callable[[Trial], None]) -> None:
        start, before = time.monotonic(), set(self.figures)
        signal.signal(signal.SIGALRM, _give_up)
        signal.alarm(_STEP_SECONDS)
        try:
            step(self)
        except Exception:
            print(f"{self.system.name}: {step.__name__} FAILED\n{traceback.format_exc(limit=-2)}")
        finally:
            signal.alarm(0)
            for store in self.folder.iterdir():
                self.system.stop(store)
        new = ", ".join(f"{name} {value:.4g}" for name, value in self.figures.items() if name not in before)
        print(f"{self.system.name}: {step.__name__} took {time.monotonic() - start:.0f} s: {new}", flush=True)

    @property
    def small(self) -> Path:
        return self.folder / "small"


def bulk(trial: Trial) -> None:
    """This makes the small store that later steps use."""
    trial.figures["bulk"] = corpus.SMALL / trial.system.load(trial.small, corpus.memories(corpus.SMALL))


def starts(trial: Trial) -> None:
    system, queries = trial.system, iter(corpus.queries())
    cold, first, later = [], [], []
    # This start leaves the program compiled, and its files in RAM.
    system.arrive(trial.small, next(queries))
    system.stop(trial.small)
    for _ in range(_STARTS):
        cold.append(system.arrive(trial.small, next(queries)))
        if isinstance(system, Memoryd):
            later += [system.arrive(trial.small, next(queries)) for _ in range(_STARTS)]
            system.stop(trial.small)
            Memoryd().arrive(trial.small, next(queries))
            time.sleep(_SETTLE_SECONDS)
            first.append(system.arrive(trial.small, next(queries)))
        system.stop(trial.small)
    for name, seconds in {"cold": cold, "first": first or cold, "warm": later or cold}.items():
        trial.figures[name] = rig.p50(seconds) * 1000


def one_client(trial: Trial) -> None:
    figures = trial.figures
    with trial.system.open(trial.small) as session:
        searches = _searches(session)
        session.write(corpus.ANSWER)
        assert corpus.ANSWER in session.search(corpus.PARAPHRASE), "its model is not in use"
        figures["small"] = rig.p50(searches)
        figures["write"] = rig.p50(_paced(session.write, corpus.statements()[:_WRITES], _WRITE_PAUSE_SECONDS))
        time.sleep(_SETTLE_SECONDS)
        processes = _processes([session])
        figures["ram"] = sum(each.memory_info().rss for each in processes) / 1e6
        before = _cpu_seconds(processes)
        time.sleep(_IDLE_SECONDS)
        figures["idle"] = (_cpu_seconds(processes) - before) / _IDLE_SECONDS * 100


def four_clients(trial: Trial) -> None:
    """Not every peer lets clients share a store, so each of theirs has a copy."""
    stores = [trial.small] * 4
    if not isinstance(trial.system, Memoryd):
        stores = [shutil.copytree(trial.small, trial.folder / f"copy-{number}") for number in range(4)]
    with ExitStack() as clients:
        sessions = [clients.enter_context(trial.system.open(store)) for store in stores]
        for number, query in enumerate(corpus.queries()[:20]):
            sessions[number % 4].search(query)
        uses = [each.memory_full_info() for each in _processes(sessions)]
        trial.figures["ram4"] = sum(each.rss for each in uses) / 1e6
        if psutil.LINUX:
            trial.figures["pss4"] = sum(each.pss for each in uses) / 1e6


def large_store(trial: Trial) -> None:
    with _preloaded(trial, "large", corpus.memories(corpus.LARGE)) as session:
        trial.figures["large"] = rig.p50(_searches(session))


def during_bulk(trial: Trial) -> None:
    """Only memoryd, since the row sets a system against itself. The load goes to the partition that is searched."""
    if not isinstance(trial.system, Memoryd):
        return
    queries, more = corpus.queries(), corpus.memories(3 * corpus.SMALL)[corpus.SMALL :]
    with trial.system.open(trial.small) as session, Client(trial.small) as loader, ThreadPoolExecutor(1) as pool:
        session.search(queries[-1])
        idle = _paced(session.search, queries[:_SEARCHES], _SEARCH_PAUSE_SECONDS)
        loading = pool.submit(rig.load, loader, more)
        meanwhile = takewhile(lambda _: not loading.done(), queries[_SEARCHES:])
        busy = _paced(session.search, meanwhile, _SEARCH_PAUSE_SECONDS)
        loading.result()
    trial.figures["busy"] = rig.p95(busy) / rig.p95(idle)


def recall(trial: Trial) -> None:
    """Each set has a store of its own. A peer takes only the text of a memory."""
    scores = _recalls(trial, corpus.RECALL_SETS, ())
    is_ours = isinstance(trial.system, Memoryd)
    bare = _recalls(trial, corpus.CONVERSATIONS, ("id", "content")) if is_ours else scores
    kinds = [score for name, score in scores.items() if name.startswith("developer ")]
    trial.figures |= {name: scores[name] for name in ("locomo", "cmrc", "developer")}
    trial.figures |= {"bare": bare["locomo"], "kind": min(kinds)}


STEPS = (bulk, starts, one_client, four_clients, during_bulk, large_store, recall)


def _recalls(trial: Trial, names: list[str], fields: tuple[str, ...]) -> Figures:
    scores = defaultdict(list)
    for name in names:
        loaded, family = rig.recall_set(name), name.partition("-")[0]
        texts = {each["id"]: each["content"].split() for each in loaded["memories"]}
        memories = [{key: each[key] for key in fields or each} for each in loaded["memories"]]
        with _preloaded(trial, f"{name}-{len(fields)}", memories) as session:
            for query in filter(lambda query: query["relevant"], loaded["queries"]):
                hits = [hit.split() for hit in session.search(query["query"])][: 5 if family == "developer" else 10]
                score = statistics.mean(texts[id] in hits for id in set(query["relevant"]))
                scores[family].append(score)
                scores[f"{family} {query['kind']}"].append(score)
    return {name: statistics.mean(each) for name, each in scores.items()}


@contextmanager
def _preloaded(trial: Trial, name: str, memories: list[Memory]) -> Iterator[Session]:
    """Both of memoryd's interfaces search the same store."""
    store = trial.folder / name
    if isinstance(trial.system, Memoryd):
        store = trial.folder.parent / f"memoryd-{name}"
    try:
        if not store.exists():
            trial.system.preload(store, memories)
        with trial.system.open(store) as session:
            yield session
    finally:
        trial.system.stop(store)


def _searches(session: Session) -> list[float]:
    for query in corpus.queries()[-3:]:
        assert session.search(query)
    return rig.timings(session.search, corpus.queries()[:_SEARCHES])


def _paced(action: Callable[[str], object], texts: Iterable[str], pause: float) -> list[float]:
    taken = []
    for text in texts:
        time.sleep(pause)
        taken += rig.timings(action, [text])
    return taken


def _processes(sessions: list[Session]) -> list[psutil.Process]:
    parents = [psutil.Process(pid) for session in sessions for pid in session.pids()]
    return list({each for parent in parents for each in (parent, *parent.children(recursive=True))})


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return float(sum(sum(each.cpu_times()[:2]) for each in processes))


def _give_up(number: int, frame: object) -> None:
    raise TimeoutError(f"the step took over {_STEP_SECONDS} s")
