"""Finds the secrets that a name gives away, by weighing the name, the value and what ties the two."""

import re
from collections.abc import Iterator

from memoryd.redaction import names, values
from memoryd.redaction.names import Name, Needs
from memoryd.redaction.patterns import patterns

_VALUE = re.compile(
    r"""(?x) \\"([^"\\\n]+)
    | (?:[bruBRU]{1,2}|@)? (?: "{3}\s{0,24}+([^"\n]+) | '{3}\s{0,24}+([^'\n]+) | "((?:[^"\\\n]|\\.)+) | '([^'\n]+) )
    | `([^`\n]+) | [“「‘]([^”」’\n]+) | [【『《]\ ?([!-~]+)\ ?[】』》] | \*\*([!-)+-~]+)\*\*(?![*\w])
    | (?P<bare> (?:(?!&\w+=|[;,]\w+=|\\n|</)[!\#-&(-_a-~À-ž] | (?<=\d)'(?=\w\w) )+ )"""
)
_VARIABLE_ENDINGS = ("password", "passwd", "pass", "pwd", "key", "token", "secret", "hash")
_PASSWORD_IS = re.compile(r"pass\w+ (?:.* )?(?:is|was)(?: now)?:? ")
_DESCRIPTION = re.compile(r"(?:ed|ing|ly|ble|less|ive|al|ent|ant|ous|ic|where)\Z")
_LAST = re.compile(r"""[.,;)}"']{0,3}[ \t]{0,8}(?:[\r\n，。；#]|\Z)""")
_ALONE = re.compile(r"""["'`]{0,3}[.,;)]{0,2}[ \t]{0,8}(?:[\r\n，。；#]|\Z)""")
_CELL_END = re.compile(r"[`*]{0,2} {0,64}\|")
_ASSIGNMENT = re.compile(r"[\w.-]+=[^=].*|[A-Z\d_]+=")
_NUMBER = re.compile(r"[0-9]{6,20}(?![\d.:/-]?\d| ?[位次个条年秒])")
_FLAG = re.compile(r"(?<!\S)--[a-z-]*\Z")
_KEY_START = re.compile(r"(?:\A|\n)[ \t]*(?:- )?[\w.-]*\Z")
_ROW_START = re.compile(r"(?:\A|\n)[ \t]*\|.*\Z")
_CALL_START = re.compile(r"""(?i)(?:(?P<setter>define|setenv|putenv|setproperty)|\w)\( ?["'][\w.-]*\Z""")


def in_text(text: str, lower: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each secret that follows its name."""
    position = start = end = 0
    while lead := patterns().lead.search(lower, position):
        # The words between a name and its value may hold another name.
        position = lead.end("ending")
        if start <= position < end:
            position = end
            continue
        value = _VALUE.match(text, lead.end(), lead.end() + values.JUDGED)
        name = value and names.read(text, position, lead.end("suffix"))
        if name and value and _is_secret(text, name, lead, value):
            start, end = _span(_VALUE.match(text, lead.end()) or value)
            yield start, end, name.kind


def is_secret_under(name: Name, value: str) -> bool:
    """Whether a JSON key's name says that its whole value is a secret."""
    if not value.strip() or _is_stand_in(name, value):
        return False
    if name.needs is Needs.NOTHING:
        return True
    if name.is_password and name.suffix.lower() == "s":
        return len(value) >= 4
    return values.looks_random(value) if name.needs is Needs.RANDOM else values.looks_generated(value)


def _is_secret(text: str, name: Name, lead: re.Match[str], match: re.Match[str]) -> bool:
    start, end = _span(match)
    value, bare = text[start:end], match["bare"]
    if len(value) < 3 or value[0].isspace() or (value[0] == ")" and not bare) or _is_stand_in(name, value):
        return False
    if bare and (values.is_placeholder(bare) or (name.suffix and value.endswith(name.stem[1:] + name.suffix))):
        return False
    in_shell = name.stem.isupper() and name.is_password and lead.end() == lead.end("suffix") + 1
    if bare and values.is_code(value, in_shell=in_shell):
        return False
    before = text[max(0, name.start - 80) : name.start]
    tie = _tie(lead, before, match, end)
    if tie is None:
        return False
    if (tie or lead["link"]) and values.is_location(value):
        return False
    if name.needs or tie:
        is_number = not name.needs and name.is_password and value.isdigit() and _NUMBER.match(text, start)
        return bool(is_number) or _is_telling(value, name, lead, tie)
    return not bare or _is_bare_secret(text, name, lead, value, end)


def _tie(lead: re.Match[str], before: str, match: re.Match[str], end: int) -> Needs | None:
    """What a value needs, given what stands between it and the name. None if that does not tie them."""
    text = match.string
    if lead["below"]:
        if not _ALONE.match(text, end) or (lead["sign"] != "=" and match[0].startswith('"""')):
            return None
        is_yaml = lead["sign"] == ":" and lead[0][-1] == " " and _KEY_START.search(before)
        is_sure = (is_yaml and match[0].isalnum()) or (match[0][0] in "\"'" and (is_yaml or lead["sign"] == "="))
        return Needs.NOTHING if is_sure and not lead["aside"] else Needs.GENERATED
    if lead["cell"]:
        return Needs.GENERATED if _ROW_START.search(before) and _CELL_END.match(text, end) else None
    if lead["argument"]:
        call = _CALL_START.search(before)
        return None if not call else Needs.NOTHING if call["setter"] else Needs.GENERATED
    if lead["gap"] is not None:
        is_sql = before.upper().endswith(" WITH ") and match[0][0] == "'"
        return Needs.NOTHING if is_sql or _FLAG.search(before) else Needs.GENERATED
    if lead["towards"]:
        return Needs.NOTHING if patterns().setter.search(before) else Needs.RANDOM
    return Needs.GENERATED if lead["aside"] or lead["element"] or lead["loose"] else Needs.NOTHING


def _is_telling(value: str, name: Name, lead: re.Match[str], tie: Needs) -> bool:
    """Whether a value's looks make up for a doubtful name or tie."""
    if tie and lead["gap"] is not None:
        is_named = not name.suffix or name.stem.isupper()
        return is_named and values.looks_generated(value, 20 if name.needs else 8) and not _is_mention(value)
    if tie and (_ASSIGNMENT.fullmatch(value) or (values.is_hash(value) and not lead["sign"])):
        return False
    if Needs.RANDOM in (name.needs, tie) or (tie and not lead["sign"] and (name.needs or not name.is_password)):
        return values.looks_random(value)
    if (tie or name.suffix) and not any(map(str.isdigit, value)):
        return False
    return values.looks_generated(value, 6 if lead["sign"] or not name.needs else 8)


def _is_bare_secret(text: str, name: Name, lead: re.Match[str], value: str, end: int) -> bool:
    """Whether a value without quotes, under a name that is sure, is neither a variable nor prose."""
    link = lead["link"]
    if values.VARIABLE.fullmatch(value):
        return name.stem.isupper() or not (value.lower().endswith(_VARIABLE_ENDINGS) or link)
    if lead["sign"] == "=" or not values.WORDS.fullmatch(value):
        return len(value) >= 4 or lead["sign"] == "="
    # A plain word is prose unless it ends the sentence, and even then in "the password is encrypted".
    if link and lead[0].isascii() and (_DESCRIPTION.search(value) or not _PASSWORD_IS.fullmatch(lead[0])):
        return False
    return _LAST.match(text, end) is not None


def _is_stand_in(name: Name, value: str) -> bool:
    if values.is_placeholder(value) or (name.stem == "TOKEN" and value.isdigit() and len(value) < 6):
        return True
    # A longer name is as often that of a label or a state: "password_test: passed".
    if name.suffix and (" " in value or (value.isalpha() and _DESCRIPTION.search(value))):
        return True
    return "/" in value and not name.is_password and values.is_location(value)


def _is_mention(value: str) -> bool:
    """Whether a value may be a commit, a UUID, a path, a link or the next assignment."""
    return re.fullmatch(r"[0-9a-f-]+|[a-z\d_.-]+(?:/[\w.-]+)+|[\w.-]+=[^=].*|.*://.*", value) is not None


def _span(match: re.Match[str]) -> tuple[int, int]:
    """Where a value lies, without its quotes or the punctuation of the sentence around it."""
    start, end = match.span(match.lastindex or 0)
    if bare := match["bare"]:
        kept = bare.rstrip(".,;:)}\\")
        end = start + len(kept) + (kept.count("(") > kept.count(")") and bare.startswith(")", len(kept)))
    return start, end
