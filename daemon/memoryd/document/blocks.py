"""Cuts a text into lines and top-level Markdown blocks. Line indexes count from 0, and `end` is left out."""

import re
from functools import cache
from itertools import takewhile
from operator import eq
from typing import Literal

import msgspec
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.token import Token

BlockKind = Literal["heading", "item", "paragraph", "rows", "quote", "fence", "code", "html", "rule"]

_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "|": "rows",
    ">": "quote",
    "fence": "fence",
    "code_block": "code",
    "html_block": "html",
    "hr": "rule",
    "short_item": "item",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=\n?[ \t]*[\w\"'\[]|#[^\n]*\n\w|---)")
_SHORT_ITEM = re.compile(r"[-*+] [^\n]*\n(?=[-*+] )")
_RAW_HTML = re.compile(r"<(?:(script|pre|style|textarea)(?=[\s>]|$)|!--|\?|!\[CDATA\[|!(?-i:[A-Z]))", re.IGNORECASE)
_RAW_HTML_END = re.compile("</(?:script|pre|style|textarea)>", re.IGNORECASE)
_DEEPEST_LIST = 12


class Block(msgspec.Struct):
    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's level."""
    text: str = ""
    """A heading's text."""
    lead_end: int = 0
    """Where the paragraph that opens a list item ends."""
    closer: str = ""
    """The line that a fence or a comment lacks, if it runs to the end of the file."""

    def lead(self) -> Block:
        """A list item without what is nested under it."""
        return msgspec.structs.replace(self, end=self.lead_end)


def shared_start(these: list[str], those: list[str]) -> int:
    """How many lines the two have in common before they first differ."""
    return sum(takewhile(bool, map(eq, these, those, strict=False)))


def split_lines(text: str) -> list[str]:
    """The lines with their ends. As in Markdown and in editors, only CR and LF end a line."""
    return _LINE.findall(text)


def front_matter_end(lines: list[str]) -> int:
    if opening := _FRONT_MATTER.match("\n".join(lines[:4])):
        closing = (index + 1 for index, line in enumerate(lines) if index and line.rstrip() in (opening[1], "..."))
        return next(closing, 0)
    return 0


def read_blocks(lines: list[str], start: int) -> list[Block]:
    """The blocks from the line `start` on. The lines come without their ends."""
    parser = _parser()
    tokens: list[Token] = []
    parser.block.parse("\n" * start + "\n".join(lines[start:]) + "\n", parser, {}, tokens)
    blocks: list[Block] = []
    for index, token in enumerate(tokens):
        if token.map is None or token.level > 1:
            continue
        first, end = token.map[0], min(token.map[1], len(lines))
        while end > first + 1 and not lines[end - 1].strip(" \t"):
            end -= 1
        if token.type == "list_item_open":
            lead = tokens[index + 1]
            lead_end = lead.map[1] if lead.type == "paragraph_open" and lead.map else first + 1
            blocks.append(Block("item", first, end, lead_end=lead_end))
        elif token.type == "heading_open":
            blocks.append(Block("heading", first, end, int(token.tag[1]), tokens[index + 1].content))
        elif token.type in _KINDS:
            blocks.append(Block(_KINDS[token.type], first, end, lead_end=end))
    if blocks:
        blocks[-1].closer = _closer(blocks[-1], lines, tokens[-1])
    return blocks


def _closer(block: Block, lines: list[str], token: Token) -> str:
    if block.kind == "fence" and token.map:
        # The content of a closed fence has two lines fewer than the fence.
        return token.markup if token.content.count("\n") + 2 > token.map[1] - token.map[0] else ""
    if block.kind == "html" and (opening := _RAW_HTML.match(lines[block.start].lstrip())):
        last = lines[block.end - 1]
        if opening[1]:
            return "" if _RAW_HTML_END.search(last) else f"</{opening[1]}>"
        closer = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>"}.get(opening[0], ">")
        return "" if closer in last else closer
    return ""


@cache
def _parser() -> MarkdownIt:
    # The stock rules for references, quotes and tables take more than linear time on some input, and
    # nothing here looks inside them.
    parser = MarkdownIt("commonmark").disable("reference")
    rules = parser.block.ruler
    rules.at("blockquote", _marked_lines, {"alt": ["paragraph", "list"]})
    rules.at("list", _shallow_list, {"alt": ["paragraph"]})
    rules.before("list", "short_item", _short_item)
    return parser


def _marked_lines(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A run of lines that all start with `>`, or all with `|`."""

    def mark(line: int) -> str:
        at = state.bMarks[line] + state.tShift[line]
        return state.src[at : at + 1]

    first = mark(start)
    if first not in (">", "|") or state.is_code_block(start):
        return False
    if not silent:
        state.line = start + 1
        while state.line < end and mark(state.line) == first and state.sCount[state.line] >= state.blkIndent:
            state.line += 1
        state.push(first, "", 0).map = [start, state.line]
    return True


def _shallow_list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """At its own nesting limit, markdown-it would skip the rest of the file."""
    return (silent or state.level < _DEEPEST_LIST) and list_block(state, start, end, silent)


def _short_item(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A fast path for what fills a large file: a bullet on one line, with another right below it."""
    if state.level or not _SHORT_ITEM.match(state.src, state.bMarks[start]):
        return False
    state.line = start + 1
    state.push("short_item", "", 0).map = [start, state.line]
    return True
