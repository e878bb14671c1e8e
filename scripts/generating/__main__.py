"""Writes the generated files, or checks that they are current."""

import argparse
import sys
from pathlib import Path

from memoryd.cli.main import build_parser
from memoryd.config import Config
from memoryd.dispatch.table import Table
from scripts.generating import cli_page, config_page, protocol_page, rust, schema, typescript
from scripts.generating.reading import read

_ROOT = Path(__file__).resolve().parents[2]


def main(argv: list[str] | None = None, root: Path = _ROOT) -> int:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check = parser.parse_args(argv).check
    stale = {name: text for name, text in _files().items() if not _holds(root / name, text)}
    for name, text in stale.items():
        if check:
            print(f"{name} is stale: run scripts/generate", file=sys.stderr)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
            print(f"wrote {name}")
    return 1 if check and stale else 0


def _files() -> dict[str, str]:
    table = Table()
    protocol = read(table)
    return {
        "docs/protocol.md": protocol_page.render(protocol),
        "docs/protocol.schema.json": schema.render(table),
        "docs/cli.md": cli_page.render(build_parser()),
        "docs/configuration.md": config_page.render(Config),
        "clients/node/src/protocol.ts": typescript.render(protocol),
        "clients/rust/src/protocol.rs": rust.render(protocol),
    }


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8") == text


if __name__ == "__main__":
    sys.exit(main())
