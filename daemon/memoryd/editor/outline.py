"""What a memory file's own text gives an editor: symbols, folds and completions. All of it runs on a worker thread."""

from lsprotocol import types
from lsprotocol.types import CompletionItemKind, SymbolKind

from memoryd import document
from memoryd.editor.state import Snapshot

_COMPLETION_KINDS = {
    "heading": CompletionItemKind.Module,
    "category": CompletionItemKind.Keyword,
    "status": CompletionItemKind.EnumMember,
}


def symbols(snapshot: Snapshot) -> list[types.DocumentSymbol]:
    """Sections, with their entries, steps and snapshots inside them."""
    parsed = document.parse(snapshot.layout)
    labels = document.status_labels(parsed.language)
    found: list[tuple[int, int, SymbolKind, str, str | None]] = [
        *((each.line, each.end_line, SymbolKind.Namespace, each.name, None) for each in parsed.sections if each.level),
        *((each.line, each.line, SymbolKind.Event, each.step, labels[each.status]) for each in parsed.workflow),
        *((each.line, each.end_line, SymbolKind.Object, each.timestamp, None) for each in parsed.params),
        *(
            (entry.line, entry.end_line, SymbolKind.String, entry.content, entry.category)
            for section in parsed.sections
            for entry in section.entries
        ),
    ]
    top: list[types.DocumentSymbol] = []
    around: list[tuple[int, list[types.DocumentSymbol]]] = []
    for first, last, kind, name, detail in sorted(found, key=lambda each: (each[0], -each[1])):
        while around and around[-1][0] < last:
            around.pop()
        children: list[types.DocumentSymbol] = []
        whole, head = snapshot.positions.lines(first, last), snapshot.positions.lines(first, first)
        symbol = types.DocumentSymbol(one_line(name), kind, whole, head, detail=detail, children=children)
        (around[-1][1] if around else top).append(symbol)
        around.append((last, children))
    return top


def flat_symbols(snapshot: Snapshot) -> list[types.SymbolInformation]:
    """For an editor that takes no hierarchy."""
    flat = []
    waiting: list[tuple[types.DocumentSymbol, str | None]] = [(each, None) for each in reversed(symbols(snapshot))]
    while waiting:
        symbol, container = waiting.pop()
        location = types.Location(snapshot.uri, symbol.range)
        flat.append(types.SymbolInformation(location, symbol.name, symbol.kind, container_name=container))
        waiting += [(child, symbol.name) for child in reversed(symbol.children or ())]
    return flat


def folds(snapshot: Snapshot) -> list[types.FoldingRange]:
    return [types.FoldingRange(first - 1, last - 1) for first, last in document.folds(snapshot.layout)]


def completions(snapshot: Snapshot, position: types.Position) -> list[types.CompletionItem]:
    return [
        types.CompletionItem(
            label=each.label,
            kind=_COMPLETION_KINDS[each.kind],
            sort_text=f"{number:04}",
            # A status is typed without its emoji.
            filter_text=each.label.partition(" ")[2] if each.kind == "status" else each.text,
            text_edit=types.TextEdit(snapshot.positions.range(each.span), each.text),
        )
        for number, each in enumerate(document.complete(snapshot.layout, *snapshot.positions.place(position)))
    ]


def one_line(text: str, width: int = 100) -> str:
    """A label, which editors refuse if it is empty."""
    line = " ".join(text[: 4 * width].split())
    return f"{line[: width - 1]}…" if len(line) > width else line or "…"
