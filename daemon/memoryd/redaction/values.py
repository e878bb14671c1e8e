"""Judges what follows a name such as `password`: a secret, or a placeholder, code or prose."""

import re
from collections.abc import Iterator

from memoryd.redaction.patterns import patterns

MARK = "[REDACTED]"

# A value is judged by its beginning, or a long line of names would be read to its end once for each of them.
_JUDGED = 200
_LONGEST_NAME = 16
_VALUE = re.compile(
    r"""(?x) \\"([^"\\\n]+) | "((?:[^"\\\n]|\\.)+) | '([^'\n]+) | `([^`\n]+) | [“「‘]([^”」’\n]+)
    | (?P<bare> (?:(?!&\w+=|[;,]\w+=|\\n)[!\#-&(-_a-~])+ )"""
)
_BLANKED = re.compile(r"(?i)[\w-]{0,16}?[_.-]?x{4,}[x_.-]*\Z|.*(?:\*\*\*|•••|\.\.\.|…)")
_REFERENCE = re.compile(
    r"""(?x) \$[{(] | \$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)\Z | %\w+%\Z | %s\Z | %\( | \#?\{ | < | \[ | !\w+\Z
    | [A-Z]+(?:_[A-Z]+\d?)+\Z | (?:process\.env|import\.meta|os\.|env[.:]|secrets\.) | [a-z]+://
    | (?:~|\.\.?)/ | /[a-z._-]+(?:/|\Z) | /Users/ | [A-Z]:\\ | [\w./-]+\.(?:pem|key|json|txt|env|toml|ya?ml)\Z"""
)
_CODE = re.compile(
    r"[A-Za-z_][A-Za-z_.:]*+(?:\d\d)?[A-Za-z_.]*+[(\[<](?!.*[)\]>]\w)|[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?\Z|[-(&*]+[a-z-]*\Z"
)
_VARIABLE = re.compile(r"[a-z]+(?:_[a-z]+)+|[a-z]+(?:[A-Z][a-z]+)+")
_VARIABLE_ENDINGS = ("password", "passwd", "pass", "pwd", "key", "token", "secret", "hash")
_LABEL = re.compile(r"v?\d+\.\d[\w.-]*|[a-z]+(?:-[a-z]+)+-v?\d{1,3}|\d+[a-z]{1,6}")
_PASSWORD_IS = re.compile(r"(?i)pass\w+ (?:.* )?(?:is|was)(?: now)?:? ")
_DESCRIPTION = re.compile(r"(?:ed|ing|ly|ble|less|ive|al|ent|ant|ous|ic|where)\Z")
_WORDS = re.compile(r"[A-Za-z][a-z]*(?:[-_/'][A-Za-z][a-z]*)*|[A-Z]+")
_LAST = re.compile(r"""[.,;)}"']{0,3}[ \t]{0,8}(?:[\r\n，。；#]|\Z)""")


def named(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each secret that follows its name."""
    position = 0
    while lead := patterns().lead.search(text, position):
        position = lead.end()
        value = _VALUE.match(text, position, position + _JUDGED)
        if value and (name := _name_before(text, lead.end("ending"))) and _is_secret(text, name, lead, value):
            start, position = _span(_VALUE.match(text, position) or value)
            yield start, position, "password" if name["password"] else "token"


def is_secret_under(key: str, value: str) -> bool:
    """Whether a JSON key says that its whole value is a secret."""
    name = _name_before(key, len(key))
    if not name or not value.strip() or is_placeholder(value):
        return False
    return bool(name["password"]) or _looks_generated(value)


def is_placeholder(value: str) -> bool:
    """Whether a value stands for a secret, or says where one is kept."""
    value = value[:_JUDGED]
    return bool(value == MARK or is_blanked(value) or _REFERENCE.match(value) or patterns().remark.fullmatch(value))


def is_blanked(value: str) -> bool:
    return _BLANKED.match(value[:_JUDGED]) is not None


def _name_before(text: str, end: int) -> re.Match[str] | None:
    return patterns().name.search(text, max(0, end - _LONGEST_NAME), end)


def _is_secret(text: str, name: re.Match[str], lead: re.Match[str], match: re.Match[str]) -> bool:
    start, end = _span(match)
    value, bare = text[start:end], match["bare"]
    if len(value) < 3 or value[0].isspace() or is_placeholder(bare or value) or is_placeholder(value):
        return False
    if bare and _CODE.match(value):
        return False
    before = text[max(0, name.start() - 32) : name.start()]
    is_flag = re.search(r"(?<!\S)--[a-z-]*\Z", before) is not None
    if not (lead["sign"] or lead["link"] or is_flag):
        return _looks_generated(value) and (bool(name["password"]) or len(value) >= 20) and not _is_mention(value)
    if not name["password"]:
        return _looks_generated(value, shortest=6 if lead["sign"] else 8)
    if not bare:
        return True
    if _VARIABLE.fullmatch(value):
        return name[0].isupper() or not (value.lower().endswith(_VARIABLE_ENDINGS) or lead["link"])
    if lead["sign"] == "=" or not _WORDS.fullmatch(value):
        return len(value) >= 4 or lead["sign"] == "="
    # A plain word is prose unless it ends the sentence, and even then in "the password is encrypted".
    if lead["link"] and lead[0].isascii() and (_DESCRIPTION.search(value) or not _PASSWORD_IS.fullmatch(lead[0])):
        return False
    return _LAST.match(text, end) is not None


def _span(match: re.Match[str]) -> tuple[int, int]:
    """Where a value lies, without its quotes or the punctuation of the sentence around it."""
    start, end = match.span(match.lastindex or 0)
    return (start, start + len(match["bare"].rstrip(".,;:)}\\"))) if match["bare"] else (start, end)


def _looks_generated(value: str, shortest: int = 8) -> bool:
    if len(value) < shortest or not value.isascii() or " " in value or MARK in value or _LABEL.fullmatch(value):
        return False
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    return len(value) >= 20 and not _WORDS.fullmatch(value) and not _VARIABLE.fullmatch(value)


def _is_mention(value: str) -> bool:
    """Whether a value may be a commit, a UUID, a path or the next assignment, when no word ties it to the name."""
    return re.fullmatch(r"[0-9a-f-]+|[a-z\d_.-]+(?:/[\w.-]+)+|[\w.-]+=[^=].*", value) is not None
