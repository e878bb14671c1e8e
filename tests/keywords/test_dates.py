"""The periods that a query names, on Wednesday the 13th of March 2024."""

from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryd.keywords import queries

NOW = datetime(2024, 3, 13, 15, tzinfo=UTC)


def days(text):
    """The first and last day of each period."""
    periods = queries.read(text, NOW).periods
    return [" ".join(f"{datetime.fromtimestamp(at, UTC):%F}" for at in (start, end - 1)) for start, end in periods]


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        ("on 7 July, 2023|July 7th 2023|2023-07-07|7.7.2023|2023年7月7日|去年七月七号", "2023-07-07 2023-07-07"),
        ("12/25/2023|25/12/2023|the last week before Dec 25, 2023|２０２３年12月25日", "2023-12-25 2023-12-25"),
        ("in May 2023|2023年5月|2023-05", "2023-05-01 2023-05-31"),
        ("in summer 2023|去年夏天", "2023-06-01 2023-08-31"),
        ("in 2023|2023年的计划|last year|去年", "2023-01-01 2023-12-31"),
        ("yesterday|昨天改了什么", "2024-03-12 2024-03-12"),
        ("the day before yesterday|2 days ago|前天|两天前|on Monday|这周一", "2024-03-11 2024-03-11"),
        ("last week|a week ago|上周|上个星期", "2024-03-04 2024-03-10"),
        ("last Friday|上周五", "2024-03-08 2024-03-08"),
        ("last month|上个月|一个月前", "2024-02-01 2024-02-29"),
        ("in the past three days|最近3天|since March 10, 2024|2024年3月10日以来", "2024-03-10 2024-03-13"),
        ("between May 3 and June 9, 2023|from 3 May 2023 to 9 June|2023年5月3日到6月9日", "2023-05-03 2023-06-09"),
    ],
)
def test_spellings_of_one_period(spellings, expected):
    for text in spellings.split("|"):
        assert days(text) == [expected], text


@pytest.mark.parametrize("text", ["what broke in June?", "六月出了什么事"])
def test_a_month_without_a_year_is_that_of_any_past_year(text):
    assert days(text)[:2] == ["2023-06-01 2023-06-30", "2022-06-01 2022-06-30"]


@pytest.mark.parametrize(
    "text",
    ["may I deploy", "port 2023", "ES2022", "version 1.2.3", "2023-13-45", "999 years ago", "每个月", "以前年轻"],
)
def test_no_period(text):
    assert days(text) == []


def test_days_are_those_of_the_time_zone():
    beijing = timezone(timedelta(hours=8))
    (today,) = queries.read("today", datetime(2024, 3, 13, 1, tzinfo=beijing)).periods
    assert today.start == datetime(2024, 3, 12, 16, tzinfo=UTC).timestamp()


PIECES = "between|and|to|since|in|may|feb|29|31|0|999|1970|2099|-|.|@|last|years|ago|年|月|日|到|上|前|周|十| "


@given(st.lists(st.sampled_from(PIECES.split("|"))), st.sampled_from(["", " "]))
def test_any_jumble_gives_periods_that_run_forwards(pieces, gap):
    assert all(start < end for start, end in queries.read(gap.join(pieces), NOW).periods)
