"""Judges a value by its looks: a placeholder, a path, code, or something generated."""

import re

from memoryd.redaction.patterns import patterns

MARK = "[REDACTED]"

# A value is judged by its beginning, or a long line of names would be read to its end once for each of them.
JUDGED = 200
VARIABLE = re.compile(r"[a-z]+(?:_[a-z]+)+|[a-z]+(?:[A-Z][a-z]+)+")
WORDS = re.compile(r"[A-Za-z][a-z]*(?:[-_/'][A-Za-z][a-z]*)*|[A-Z]+")

_BLANKED = re.compile(r"(?i)[\w-]{0,16}?[_.-]?x{4,}[x_.-]*\Z|.*(?:\*\*\*|•••|\.\.\.|…)")
_REFERENCE = re.compile(
    r"""(?x) \$[{(] | \$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)\Z | %\w+%\Z | %s\Z | %\( | \#?\{ | !\w+\Z
    | \(\?: | \(\[ | /?\^\[ | [<\[](?![A-Za-z]*+\d++[A-Za-z]++\d[^>]*\Z)
    | [A-Z]+(?:_[A-Z]+\d?)+(?:_\d)?\Z | (?:process\.env|import\.meta|os\.|env[.:]|secrets\.) | [a-z]+://
    | (?:~|\.\.?)/ | /[a-z._-]+(?:/|\Z) | /Users/ | [A-Z]:\\ | \.env\b
    | [\w./-]+\.(?:pem|key|json|txt|env|toml|ya?ml|ini|cfg|conf|properties|xml|p12|pfx|jks|py|[jt]s|sh|md)\Z"""
)
_PATH_WORD = r"(?:(?:[A-Z]?[a-z]{2,}+){1,4}+|[A-Z]{2,}+|[a-z])\d{0,5}+[a-z]?"
_FOLDER = rf"[._]?{_PATH_WORD}(?:[._-](?:{_PATH_WORD}|\d++))*+"
_PATH = re.compile(rf"(?:{_FOLDER}[/\\])++(?:{_FOLDER})?|\.[a-z][a-z._-]+|(?:[a-z][a-z\d-]*\.){{2,}}[a-z]{{2,8}}")
# In code a bracket is closed before the next word, and a number in it is small and has no letters.
_CALL = re.compile(
    r"""(?x) [A-Za-z_][A-Za-z_.:]*+(?:\d\d)?[A-Za-z_.]*+ [(\[<]
    (?! .*[)\]>]\w | \d+[A-Za-z] | \d{4} | [A-Za-z]+\d+[A-Za-z]+\d\w*\Z )
    | [$@]?[A-Za-z_]\w*+ (?:(?:\.|->|::)\$?[A-Za-z_]\w{2,}+)++ \( | [-(&*]+[a-z-]*\Z"""
)
_LEFT_OPEN = re.compile(r"[A-Za-z]+[(\[<][A-Za-z]+\d\w*")
_MEMBER = re.compile(r"[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?")
_CAPITALISED = re.compile(r"[A-Z][a-z]+(?:\.[A-Z][a-z]+){2,}!?")
_LABEL = re.compile(r"v?\d+\.\d[\w.-]*|[a-z]+(?:-[a-z]+)+-v?\d{1,3}|\d+[a-z]{1,6}")
_MIXED = re.compile(r"\d[A-Za-z]++\d++[A-Za-z]|[A-Za-z]\d++[A-Za-z]++\d|[A-Za-z\d][!@#$%^&*]")
_SYNTAX = re.compile(r"[(){}\[\];]|://")
_HASH = re.compile(r"[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}")


def is_placeholder(value: str) -> bool:
    """Whether a value stands for a secret, or says where one is kept."""
    value = value[:JUDGED]
    return bool(value == MARK or is_blanked(value) or _REFERENCE.match(value) or patterns().remark.fullmatch(value))


def is_blanked(value: str) -> bool:
    return _BLANKED.match(value[:JUDGED]) is not None


def is_location(value: str) -> bool:
    """Whether a value is a relative path, a hidden file or a host. Base64 has slashes too, but not between words."""
    return _PATH.fullmatch(value[:JUDGED]) is not None


def is_code(value: str, *, in_shell: bool) -> bool:
    """Words with dots between them are a passphrase where code is unlikely, unless one of them is code's own."""
    if _MEMBER.fullmatch(value):
        return not (in_shell or _CAPITALISED.fullmatch(value)) or patterns().holder.search(value) is not None
    return _CALL.match(value) is not None and not (in_shell and _LEFT_OPEN.fullmatch(value))


def looks_generated(value: str, shortest: int = 8) -> bool:
    if len(value) < shortest or not value.isascii() or " " in value or MARK in value or _LABEL.fullmatch(value):
        return False
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    return len(value) >= 20 and not WORDS.fullmatch(value) and not VARIABLE.fullmatch(value)


def looks_random(value: str) -> bool:
    """Whether a value is generated, and is no name with a number in it, commit, UUID or piece of code."""
    value = value[:JUDGED]
    return bool(looks_generated(value) and _MIXED.search(value) and not (is_hash(value) or _SYNTAX.search(value)))


def is_hash(value: str) -> bool:
    return _HASH.fullmatch(value) is not None
