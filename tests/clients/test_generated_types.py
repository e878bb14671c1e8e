"""The types that are generated for an awkward command table compile, and carry its values unchanged."""

import json
import shutil
import subprocess

import msgspec

from memoryd.dispatch.table import Table
from scripts.benchmarks.hosts import NODE, RUST
from scripts.generating import reading, typescript
from scripts.generating import rust as rust_types
from tests.generating.sample.first import Page

LEAF = {"type": "leaf", "weight": 2}
BRANCH = {"type": "branch", "left": LEAF}
LEAST = {"type": "t", "from": "self", "tree": LEAF | {"weight": 0.5}, "needed": None}
PAGES = [
    LEAST,
    LEAST | {"x-y": None, "self": None, "anything": None, "mixed": None},
    LEAST | {"from": "3d", "tree": BRANCH | {"left": BRANCH, "more": [BRANCH], "next": BRANCH}, "runId": "r"},
    LEAST | {"mixed": 1, "either": ["a"], "point": [1, "p"], "single": [2], "counts": {"1": ["a"]}},
    LEAST | {"mixed": "in_progress", "either": {"a": True}, "extras": {}, "option": {"day": "2020-01-02"}},
]
ECHO = """
#![deny(warnings)]
#![allow(dead_code)]
mod protocol;
pub type Result<T> = std::result::Result<T, ()>;
pub struct Client;
impl Client {
    fn call<R>(&self, _: &str, _: &impl serde::Serialize) -> Result<R> { Err(()) }
}
fn main() {
    let pages: Vec<protocol::Page> = serde_json::from_reader(std::io::stdin()).unwrap();
    assert!(matches!(pages[2].tree, protocol::PageTree::Branch(_)));
    let _ = protocol::SecondPage { state: protocol::SecondPageState::Shut };
    println!("{}", serde_json::json!(pages));
}
"""


def sample():
    return reading.read(Table("tests.generating.sample"))


def test_the_daemon_would_take_these_values():
    assert len(msgspec.json.decode(json.dumps(PAGES), type=list[Page])) == len(PAGES)


def test_typescript(node, tmp_path):
    uses = f"const pages: Page[] = {json.dumps(PAGES)};\nconst other: SecondPage = {{ state: 'newer' }};\n"
    (tmp_path / "sample.ts").write_text(typescript.render(sample()) + uses)
    command = [NODE / "node_modules/.bin/tsc", "--strict", "--noEmit", "--target", "es2022", "sample.ts"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_rust(rust):
    # It shares the client's lock file and target folder, so that serde is not built again.
    crate = RUST / "target" / "sample"
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "Cargo.toml").write_text((RUST / "Cargo.toml").read_text().replace("memoryd-client", "sample"))
    shutil.copy(RUST / "Cargo.lock", crate)
    (crate / "src/main.rs").write_text(ECHO)
    (crate / "src/protocol.rs").write_text(rust_types.render(sample()))
    newer = LEAST | {"from": "ultraviolet", "tree": {"type": "root"}}
    given = json.dumps([*PAGES, newer | {"novel": 1}])
    command = ["cargo", "run", "--quiet", "--target-dir", RUST / "target"]
    done = subprocess.run(command, cwd=crate, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [*PAGES, newer]
