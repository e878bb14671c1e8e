"""Times as people type them in a file, and as RFC 3339 on the wire. A time without an offset is local."""

import re
from datetime import datetime
from functools import cache

from memoryd.document.words import languages
from memoryd.errors import BadParams

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(?:\.\d+)?(?:[Zz]|[+-]\d\d:\d\d)")


def now() -> str:
    """This minute in local time, which a file can hold with no hidden remainder."""
    return to_wire(datetime.now().replace(second=0, microsecond=0))


def to_wire(moment: datetime) -> str:
    aware = moment if moment.tzinfo else moment.astimezone()
    return aware.isoformat().replace("+00:00", "Z")


def from_wire(timestamp: str, field: str = "timestamp") -> datetime:
    try:
        if _RFC_3339.fullmatch(timestamp):
            return datetime.fromisoformat(timestamp.upper())
    except ValueError:
        pass
    raise BadParams(f"{field} must be an RFC 3339 time, such as 2024-12-08T10:30:00+08:00")


def write_time(timestamp: str) -> tuple[str, str | None]:
    """The time as the file shows it, and the timestamp itself where that does not say all of it."""
    from_wire(timestamp)
    shown = f"{timestamp[:10]} {timestamp[11:16]}"
    found = read_time(shown)
    if not found:
        raise BadParams("timestamp is out of range")
    return shown, None if found[0] == timestamp else timestamp


def refine(shown: str, exact: str | None) -> str:
    """The exact timestamp, unless someone has since changed the time that the file shows."""
    try:
        if exact and f"{from_wire(exact):%Y%m%d%H%M}" == f"{datetime.fromisoformat(shown):%Y%m%d%H%M}":
            return exact
    except BadParams:
        pass
    return shown


def read_time(text: str, start: int = 0) -> tuple[str, int] | None:
    """The timestamp that is spelt at `start`, and where it ends. A date such as 01/02/2024 is not guessed at."""
    for pattern in _patterns():
        if match := pattern.match(text, start):
            try:
                return to_wire(_moment(match.groupdict())), match.end()
            except ValueError, KeyError, OverflowError, OSError:
                continue
    return None


def _moment(found: dict[str, str]) -> datetime:
    if "either" in found:
        month, day = sorted((int(found["either"]), int(found["other"])))
        if month != day <= 12:
            raise ValueError("the day and the month could be either way round")
    else:
        day = int(found["day"])
        month = int(found["month"]) if found["month"].isdigit() else _months()[found["month"].lower()]
    hour = int(found["hour"] or 0)
    if (half := (found["before"] or found["after"] or "").lower()) and hour <= 12:
        hour = hour % 12 + 12 * any(half in each.afternoon for each in languages().values())
    zone = (found["zone"] or "").upper().strip()
    offset = zone and (zone.lstrip("ZUTCGM") or "Z")
    clock = f"{hour:02}:{found['minute'] or '00'}:{found['second'] or '00'}{offset}"
    return datetime.fromisoformat(f"{found['year']}-{month:02}-{day:02}T{clock}")


@cache
def _months() -> dict[str, int]:
    return {
        name[:length]: number
        for each in languages().values()
        for number, name in enumerate(each.months, 1)
        for length in (3, 4, len(name))
    }


@cache
def _patterns() -> list[re.Pattern[str]]:
    halves = "|".join(re.escape(word) for each in languages().values() for word in each.morning + each.afternoon)
    clock = (
        rf"(?:T|,? {{0,3}}| at )(?:(?P<before>{halves}) ?)?(?P<hour>\d\d?)[:：](?P<minute>\d\d)"
        rf"(?::(?P<second>\d\d(?:\.\d{{1,9}})?))?(?: ?(?P<after>{halves})(?![a-z]))?"
        r"(?P<zone> ?(?:UTC|GMT)?[+-]\d\d:?\d\d|Z\b| (?:UTC|GMT)\b)?"
    )
    return [
        re.compile(rf"{date}(?:{clock})?(?!(?<=\d)\d)", re.IGNORECASE)
        for each in languages().values()
        for date in each.dates
    ]
