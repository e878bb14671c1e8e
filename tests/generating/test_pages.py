import argparse
import json
import re

from memoryd.dispatch.table import Table
from scripts.generating import cli_page, protocol_page, reading, schema
from scripts.generating.__main__ import main

SAMPLE = "tests.generating.sample"


def test_check_fails_for_a_stale_file_and_leaves_it(tmp_path, capsys):
    assert main([], tmp_path) == 0
    assert main(["--check"], tmp_path) == 0
    (tmp_path / "docs/cli.md").write_text("stale")
    assert main(["--check"], tmp_path) == 1
    assert capsys.readouterr().err == "docs/cli.md is stale: run scripts/generate\n"
    assert (tmp_path / "docs/cli.md").read_text() == "stale"


def test_every_link_in_the_protocol_page_has_its_heading():
    for table in (Table(), Table(SAMPLE)):
        text = protocol_page.render(reading.read(table))
        anchors = {re.sub(r"[`/]", "", title).lower() for title in re.findall(r"^#+ (.*)", text, re.MULTILINE)}
        assert set(re.findall(r"\]\(#(.*?)\)", text)) <= anchors


def test_the_protocol_page_tells_null_from_absent():
    text = protocol_page.render(reading.read(Table(SAMPLE)))
    for field in (
        "`needed` string | null,",
        "`runId?` string,",
        "`x-y?` integer | null = `5`",
        "`self?` string | null",
    ):
        assert field in text
    assert "- **Access:** owner only, long" in text


def test_the_schema_has_every_reference_and_no_pattern_that_is_only_python():
    for table in (Table(), Table(SAMPLE)):
        text = schema.render(table)
        assert set(re.findall(r'"#/\$defs/(.*?)"', text)) == set(json.loads(text)["$defs"])
        assert "\\\\Z" not in text


def test_usage_shows_what_is_required():
    parser = argparse.ArgumentParser()
    pack = parser.add_subparsers().add_parser("pack", description="Pack\n    things.")
    pack.set_defaults(run=print)
    pack.add_argument("files", nargs="*")
    pack.add_argument("-n", "--count", default=3, help="how many (default: %(default)s)")
    pack.add_argument("--hidden", help=argparse.SUPPRESS)
    way = pack.add_mutually_exclusive_group(required=True)
    way.add_argument("--fast", action="store_true")
    way.add_argument("--kind", choices=("a", "b"))
    assert cli_page.render(parser).endswith(
        "Pack things.\n\n    memoryd pack [FILES...] [--count COUNT] (--fast | --kind a|b)\n\n"
        "- `-n, --count COUNT`: how many (default: 3)\n"
    )
