import pytest

from memoryd.editor.threeway import merge

# The base, the buffer, the disk and the outcome, with `/` for a line end.
CLEAN = {
    "neighbours": ("a/b/", "A/b/", "a/B/", "A/B/"),
    "the same change": ("a/b/", "A/b/c/", "A/b/", "A/b/c/"),
    "both add to a list": ("- a/", "- a/- mine/", "- a/- new/", "- a/- mine/- new/"),
    "an entry stays in its list": ("- a/", "- a//## Mine/", "- a/- new/", "- a/- new//## Mine/"),
    "prose stays in its section": ("a/", "a//mine/", "a//## New/", "a//mine//## New/"),
    "both start a section": ("a/", "a//## S/- mine/", "a//## S/- new/", "a//## S/- new/- mine/"),
    "a removal spares a new line": ("# L/- old/", "# L/- old/- mine/", "# L/", "# L/- mine/"),
    "an addition by a deleted line": ("a/b/", "a/", "a/b/c/", "a/c/"),
    "the buffer has a part": ("a/", "a/mine/one/", "a/one/two/", "a/mine/one/two/"),
    "CRLF in the buffer": ("a/b/", "A\r/b\r/", "a/b/c/", "A\r/b\r/c\r/"),
    "CRLF on disk": ("a\r/b\r/", "A/b/", "a\r/b\r/c\r/", "A/b/c/"),
    "no last line end": ("a/b/", "a/b/mine", "A/b/", "A/b/mine"),
    "a new file": ("", "mine/", "# New/", "mine/# New/"),
}
CONFLICTS = {
    "both edit": ("a/b/", "mine/b/", "new/B/", "mine/B/"),
    "edited and removed": ("a/b/", "mine/b/", "b/", "mine/b/"),
    "deleted and updated": ("a/b/", "b/", "new/b/", "b/"),
    "an addition beside it": ("build: no/", "build: my/", "build: ok/ship/", "build: my/ship/"),
}


@pytest.mark.parametrize("name", CLEAN | CONFLICTS)
def test_merging_and_merging_again(name):
    base, buffer, disk, wanted = (text.replace("/", "\n") for text in (CLEAN | CONFLICTS)[name])
    assert merge(base, buffer, disk) == (wanted, name in CONFLICTS)
    assert merge(base, wanted, disk).text == wanted
