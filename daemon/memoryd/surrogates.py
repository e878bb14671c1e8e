"""Half characters in JSON. A program that cuts text inside an emoji writes one as an escape, which msgspec refuses."""

import re
from collections.abc import Callable

_ANY = re.compile(rb"\\u[dD][89a-fA-F]")
# Escaped backslashes and whole pairs are matched only to be stepped over.
_HALF = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|u(d[89a-f][0-9a-f]{2}))", re.IGNORECASE)


def replace(json: bytes, by: Callable[[bytes], bytes] = lambda _: rb"\ufffd") -> bytes:
    """`by` is given the four digits of each half character."""
    return _HALF.sub(lambda found: by(found[1]) if found[1] else found[0], json) if _ANY.search(json) else json
