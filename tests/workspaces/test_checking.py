from collections import Counter

from memoryd.document import Layout
from memoryd.workspaces.checking import check
from tests.data import DATA, needs_data


@needs_data
def test_real_files_get_next_to_no_diagnostics():
    files = list((DATA / "agents-md").glob("*.md"))
    found = Counter(each.code for path in files for each in check(Layout(path.read_text("utf-8-sig")), None))
    assert len(files) >= 60
    assert found.keys() <= {"too-long", "secret"}
    assert found["secret"] <= 3
