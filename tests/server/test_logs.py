import subprocess
import sys

WRITER = """
import logging, pathlib, sys
from memoryd.server import logs
logs.start(pathlib.Path(sys.argv[1]), "info")
for _ in range(5000):
    logging.getLogger("memoryd.test").info("x" * 1000)
try:
    raise ValueError(sys.argv[2])
except ValueError:
    logging.getLogger("memoryd.test").exception("failed")
"""


def test_the_log_rotates_and_leaves_out_what_an_exception_quotes(tmp_path):
    subprocess.run([sys.executable, "-c", WRITER, tmp_path / "log", "zanzibar"], check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["log", "log.1", "log.2"]
    assert all(path.stat().st_size <= 1 << 20 and path.stat().st_mode & 0o077 == 0 for path in tmp_path.iterdir())
    last = (tmp_path / "log").read_text()
    assert "ValueError" in last and "zanzibar" not in last
