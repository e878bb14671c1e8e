"""Random and awkward input for our own parsers and for every command: a clear error or a result, in linear time."""

import json
import random
import time
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from msgspec import inspect as types

from memoryd import context, document, redaction
from memoryd.capture.dialog import extract
from memoryd.dispatch import messages
from memoryd.dispatch.table import Table
from memoryd.errors import MemorydError
from memoryd.framing import Frames, frame
from memoryd.keywords import packing, queries
from memoryd.projects.checkout import normalise
from memoryd.protocol.base import is_scope
from memoryd.transfer import json_files, notes
from tests.harness import repository
from tests.trials.size import LONG, report, size

PIECES = [
    *" \n\t\r\0\x1b\u2028\u202e\ufeff\u0301\"'`\\/:.,-_=#*|<>[]{}()@&%?!。，：a1A字ß🐘",
    *("\r\n", "- ", "## ", "```", "<!--", "-->", "---\n", "| a ", "1. ", "> ", "    ", "[a](", "</", "://", "@a", "a."),
    *(
        "user:",
        "/domain:",
        "Content-Length: ",
        "99999999999",
        "\r\n\r\n",
        '{"content":',
        '"id":',
        '{"results":[',
        "NaN",
    ),
    *("password=", "token: ", "密码是", "sk-", "-----BEGIN RSA PRIVATE KEY-----", "https://a:", "eyJa.", "Bearer "),
    *(
        "2024-12-08 ",
        "9999-99-99",
        "last ",
        "since May ",
        "0 days ago",
        "99999 years ago",
        "5月到",
        "十",
        "年",
        "上个月",
    ),
    *(
        "always ",
        "use ",
        "don't ",
        "以后",
        "不要",
        "<memoryd-context>",
        "## Preferences\n",
        "## 工作流状态\n",
        "&a [*a]",
    ),
]


def text(chance, most=12):
    return "".join(chance.choices(PIECES, k=chance.randint(0, most)))


def read_frames(given, _):
    frames = Frames()
    frames.feed(given.encode())
    while frames.next() is not None:
        pass


def read_message(given, _):
    with suppress(messages.Unreadable):
        messages.read(given.encode())


def edit_document(given, _):
    document.passages(given)
    document.diagnose(given, lambda _: True)
    document.append_entry(given, "choices", "one more")


def importer(read, name):
    def run(given, folder):
        (folder / name).write_text(given, encoding="utf-8")
        list(read(folder / name))

    return run


PARSERS = {
    "frames": read_frames,
    "messages": read_message,
    "scopes": lambda given, _: is_scope(given),
    "origins": lambda given, folder: normalise(given.replace("\0", ""), folder),
    "queries": lambda given, _: queries.read(given, datetime.now(UTC)),
    "terms": lambda given, _: packing.pack(given),
    "redaction": lambda given, _: redaction.redact(given),
    "dialog": lambda given, _: extract(given, "user", "coding", None),
    "fences": lambda given, _: context.strip(given),
    "AGENTS.md": edit_document,
    "JSON import": importer(json_files.read, "in.jsonl"),
    "notes import": importer(notes.read, "in.md"),
}


def seconds(parse, given, folder):
    start = time.process_time()
    try:
        with suppress(MemorydError):
            parse(given, folder)
    except Exception as error:
        raise AssertionError(f"it crashed on {given[:200]!r}") from error
    return time.process_time() - start


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser(name, tmp_path):
    """A shape is a start, a piece many times over, and an end. Only the long form judges its time."""
    parse, chance = PARSERS[name], random.Random(name)
    for _ in range(size(200, 10_000)):
        seconds(parse, text(chance, 30), tmp_path)
    shapes = [("", piece, "") for piece in PIECES] * LONG
    shapes += [(text(chance, 2), text(chance, 3) or "a", text(chance, 2)) for _ in range(size(8, 150))]
    worst = 0
    for start, piece, end in shapes:
        small, large = (start + piece * (length // len(piece)) + end for length in (4000, 32_000))
        taken = seconds(parse, large, tmp_path)
        if LONG and taken > 0.02:
            growth = min(taken, seconds(parse, large, tmp_path)) / seconds(parse, small, tmp_path)
            worst = max(worst, growth)
            assert growth < 24, (start, piece, end, taken)
    report(f"{name}: no crash" + (f"; 8 times the input takes at most {worst:.0f} times as long" if worst else ""))


def test_frames_come_out_whole_however_they_are_cut():
    chance = random.Random(1)
    bodies = [text(chance).encode() for _ in range(size(300, 30_000))]
    stream, frames, found, at = b"".join(map(frame, bodies)), Frames(), [], 0
    while at < len(stream):
        frames.feed(stream[at : (at := at + chance.randint(1, 90))])
        found += iter(frames.next, None)
    assert found == bodies


TIMES = [
    "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "1969-12-31T23:59:59.999999Z",
    "2024-02-29T12:00:00Z",
]
# These would reach beyond the test's own daemon and folder, or end the owner's role.
UNFUZZED = ("prepare_embedding", "sync", "register", "export", "import", "backup", "mcp_open")


def value(kind, name, chance, root):
    """A random value that mostly fits the type."""
    if name in ("root", "folder", "roots") and isinstance(kind, types.StrType):
        return root + chance.choice(["", "", "", "/\0", "/" + "x" * 3000, "/AGENTS.md"])
    match kind:
        case types.Metadata():
            return value(kind.type, name, chance, root)
        case types.StructType():
            fields = [
                each
                for each in kind.fields
                if each.required or chance.random() < (0.05 if each.name == "run_id" else 0.3)
            ]
            return {each.encode_name: value(each.type, each.name, chance, root) for each in fields}
        case types.UnionType():
            return value(chance.choice(kind.types), name, chance, root)
        case types.LiteralType():
            return chance.choice(kind.values)
        case types.ListType():
            return [value(kind.item_type, name, chance, root) for _ in range(chance.randint(0, 2))]
        case types.DictType():
            keys = [text(chance, 3), "task", "decision", "error", "tags", "description"]
            return {key: value(types.AnyType(), key, chance, root) for key in chance.sample(keys, chance.randint(0, 4))}
        case types.AnyType():
            return chance.choice([text(chance), text(chance), 10**30, -0.0, None, True, [text(chance), 1], {"a": {}}])
        case types.IntType() | types.FloatType():
            return chance.choice([1, 1, 5, 0, -1, 10**30, 2**63 - 1])
        case types.BoolType():
            return chance.random() < 0.5
        case types.DateTimeType():
            return chance.choice(TIMES)
        case types.StrType() if kind.pattern:
            return chance.choice(
                ["user:a", "user:a/domain:pd_a", "host:a"] if "host" in kind.pattern else ["a", "pd_a", "字"]
            )
        case types.StrType():
            return chance.choice([text(chance), text(chance), "a", "choices", *TIMES[:2]])
    return None


def test_every_command(make_daemon, tmp_path):
    daemon = make_daemon(model=True)
    wires, chance, root = [daemon.connect(), daemon.connect("a")], random.Random(9), str(repository(tmp_path / "app"))
    commands = [each for each in Table().commands.values() if not any(word in each.name for word in UNFUZZED)]
    kinds = {each.name: types.type_info(each.params) for each in commands}
    calls, succeeded = size(1500, 20_000), 0
    for name in chance.choices(list(kinds), [0.05 if "rebuild" in name else 1 for name in kinds], k=calls):
        wire, params = chance.choices(wires, [3, 1])[0], value(kinds[name], "", chance, root)
        answer = wire.answer(wire.request(name, **params))
        assert answer.get("error", {}).get("code") != -32603, (
            name,
            json.dumps(params),
            (daemon.home / "daemon.log").read_text()[-900:],
        )
        succeeded += "result" in answer
        wire.heard.clear()
    assert succeeded > calls // 4
    assert "ERROR" not in (daemon.home / "daemon.log").read_text()
    daemon.run("doctor")
    report(f"Commands: {calls:,} random calls, of which {succeeded:,} succeeded and the rest got a clear error")
