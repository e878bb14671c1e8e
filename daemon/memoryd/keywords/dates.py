"""Finds the periods that a query names: days, months, seasons, years, ranges, and the likes of "yesterday"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

from memoryd.keywords import lexicon

# A month without a year means that month in any of so many years.
_YEARS_BACK = 8
_MOST_DATES = 4
_YEAR = r"(?<!\d)(?:19[7-9]|20\d)\d(?!\d)"
_NUMERIC = (
    r"(?P<year>{year})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?!\d)",
    r"(?<![\d.])(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>{year})",
    r"(?<![\d.])(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>{year})",
)

# The first day, and the day after the last.
_Days = tuple[date, date]


class Period(NamedTuple):
    """In seconds since the epoch."""

    start: float
    end: float


class _Grammar(NamedTuple):
    any_word: re.Pattern[str]
    absolute: list[re.Pattern[str]]
    relative: list[re.Pattern[str]]
    range: re.Pattern[str]
    since: re.Pattern[str]
    words: dict[str, dict[str, int]]


def periods(text: str, now: datetime) -> list[Period]:
    """The periods in a text of lower case. Beside a date, "last week" counts from that date, and so is passed over."""
    grammar, today = _grammar(), now.date()
    if not grammar.any_word.search(text):
        return []
    found, rest = _find(grammar.absolute, text, today)
    if not found:
        found, rest = _find(grammar.relative, text, today)
    if len(found) == 2 and grammar.range.search(rest):
        found = [_join(*found)]
    elif len(found) == 1 and found[0][0][0] <= today and grammar.since.search(rest):
        found = [[(found[0][0][0], today + timedelta(1))]]
    return [
        Period(*(datetime.combine(day, time(), now.tzinfo).timestamp() for day in days))
        for readings in found
        for days in readings
    ]


def _find(patterns: list[re.Pattern[str]], text: str, today: date) -> tuple[list[list[_Days]], str]:
    """The readings of each date in the text's order, latest first, and the text with an @ in place of each date."""
    found: dict[int, list[_Days]] = {}
    for pattern in patterns:
        for match in pattern.finditer(text):
            parts = {name: _number(name, word) for name, word in match.groupdict().items() if word}
            if len(found) < _MOST_DATES and (readings := list(_readings(parts, today))):
                # Words that only lead up to the date stay, since they may make it part of a range.
                start = min(match.start(name) for name in parts)
                found[start] = readings
                text = text[:start] + "@".ljust(match.end() - start, "\0") + text[match.end() :]
    return [found[start] for start in sorted(found)], text.replace("\0", "")


def _readings(parts: dict[str, int], today: date) -> Iterator[_Days]:
    # No calendar has the 31st of February, and no memory is from before the epoch.
    with suppress(ValueError):
        if parts.keys() & {"year", "month", "season"}:
            yield from _absolute(parts, today)
        elif (days := _relative(parts, today))[0].year > 1970:
            yield days


def _absolute(parts: dict[str, int], today: date) -> Iterator[_Days]:
    year = today.year - parts["step"] if "step" in parts else parts.get("year")
    month = parts.get("month", parts.get("season", 1))
    months = 1 if "month" in parts else 3 if "season" in parts else 12
    for each in [year] if year else range(today.year, today.year - _YEARS_BACK, -1):
        with suppress(ValueError):
            start = date(each, month, parts.get("day", 1))
            if year or start <= today:
                yield start, start + timedelta(1) if "day" in parts else _months_on(start, months)


def _relative(parts: dict[str, int], today: date) -> _Days:
    unit, back = parts.get("unit", 1), parts.get("step", parts.get("ago", parts.get("named_day", 0)))
    monday = today - timedelta(today.weekday())
    if "within" in parts:
        return today - timedelta(parts["within"] * unit), today + timedelta(1)
    if "weekday" in parts:
        start = monday + timedelta(parts["weekday"] - 7 * back)
        start -= timedelta(0 if start < today or "step" in parts else 7)
        return start, start + timedelta(1)
    if unit <= 7:
        start = (monday if unit == 7 else today) - timedelta(back * unit)
        return start, start + timedelta(unit)
    months, present = (1, today.replace(day=1)) if unit == 30 else (12, date(today.year, 1, 1))
    return _months_on(present, -back * months), _months_on(present, (1 - back) * months)


def _join(first: list[_Days], last: list[_Days]) -> list[_Days]:
    """From the one date to the other. If only one of them has a year, then that settles the other's."""
    if len(first) == 1:
        return [(first[0][0], end) for _, end in last if end > first[0][0]][-1:] or first + last
    starts = [[start for start, _ in first if start < end] for _, end in last]
    return [(earlier[0], end) for earlier, (_, end) in zip(starts, last, strict=True) if earlier]


def _months_on(first: date, months: int) -> date:
    year, month = divmod(first.year * 12 + first.month - 1 + months, 12)
    return date(year, month + 1, 1)


def _number(group: str, word: str) -> int:
    words = _grammar().words
    return int(word) if word.isdecimal() else words.get(group, {}).get(word, words["count"].get(word, 0))


@cache
def _grammar() -> _Grammar:
    sections = [language["dates"] for language in lexicon.languages()]
    words: dict[str, dict[str, int]] = {}
    absolute, relative = [_compile(source, {}) for source in _NUMERIC], []
    for section in sections:
        absolute += [_compile(source, section["words"]) for source in section["absolute"]]
        relative += [_compile(source, section["words"]) for source in section["relative"]]
        for name, table in section["words"].items():
            words.setdefault(name, {}).update(table)
    joined = [_compile("|".join(section[name] for section in sections), {}) for name in ("range", "since")]
    # Most queries name no date, which one search for the words that a date needs tells sooner than all the patterns.
    needed = {word for name, table in words.items() if name not in ("count", "step") for word in table}
    any_word = re.compile("|".join([*"0123456789", *map(re.escape, sorted(needed))]))
    return _Grammar(any_word, absolute, relative, joined[0], joined[1], words)


def _compile(source: str, words: dict[str, dict[str, int]]) -> re.Pattern[str]:
    for name, table in words.items():
        longest_first = sorted(table, key=len, reverse=True)
        source = source.replace(f"{{{name}}}", f"(?:{'|'.join(map(re.escape, longest_first))})")
    return re.compile(source.replace("{year}", _YEAR), re.VERBOSE)
