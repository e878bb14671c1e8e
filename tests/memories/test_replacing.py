"""When a replacement is clear. Hiding a true fact is the worst outcome, so most cases say that it is not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryd.memories.replacing import claims, judging
from scripts.replacements.__main__ import labelled

CLEAR = [
    ("use npm", "use pnpm from now on"),
    ("Always use npm to install packages.", "From now on, use pnpm instead of npm."),
    ("We use npm as our package manager.", "Switch to pnpm because it is faster."),
    ("Use npm for this project", "Don't use npm anymore, use pnpm"),
    ("Use npm", "Use pnpm, not npm"),
    ("The project uses npm as its package manager.", "Use pnpm instead of npm."),
    ("I prefer tabs.", "Use spaces from now on."),
    ("Standup is at 9:30.", "Standup has moved to 10:15."),
    ("I am vegetarian.", "I'm no longer vegetarian."),
    ("For the docs: use npm.", "For the docs: Use pnpm from now on."),
    ("用 npm", "以后改用 pnpm"),
    ("包管理器用 npm", "不用 npm 了，以后都用 pnpm"),
    ("日志保留 30 天", "日志保留改成 90 天"),
]

NOT_CLEAR = [
    ("use npm", "use pnpm"),
    ("use npm", "Should we use pnpm from now on?"),
    ("use npm", "Maybe switch to pnpm"),
    ("use npm", "Don't switch to pnpm"),
    ("use npm", "We will not switch from npm to pnpm"),
    ("use npm", "Use pnpm instead of npm for now"),
    ("use npm", "Use pnpm instead of yarn"),
    ("use npm", "Also use pnpm from now on"),
    ("use npm", "Use pnpm for the docs from now on"),
    ("use npm", "The docs use pnpm instead of npm"),
    ("use npm", "Publish with pnpm instead of npm"),
    ("use npm", "Use TypeScript from now on"),
    ("Use npm and commit the lockfile", "Use pnpm from now on"),
    ("Use npm for the website", "Use pnpm from now on"),
    ("Don't use npm", "Don't use yarn from now on"),
    ("Ann uses npm", "Use pnpm from now on"),
    ("Use pnpm", "Don't switch to pnpm"),
    ("Backups start at 2", "Backups end at 4 from now on"),
    ("We support Postgres", "We support MySQL from now on"),
    ("Server 1 has 16 GB", "Server 2 was upgraded to 64 GB"),
    ("Bram is a locksmith", "Bram moved to Ghent"),
    ("use npm", "Use pnpm from now on because it is faster. That is for the docs."),
    ("use grunt", "Use gulp instead of grunt. Docs only."),
    ("use npm", "For new projects: Use pnpm from now on."),
    ("用 npm", "以后改用 pnpm，因为更快，但只针对文档站点。"),
    ("前端用 npm", "后端以后改用 pnpm"),
    ("用 npm", "不要改用 pnpm"),
    ("用 npm", "要不要换成 pnpm"),
]


def is_clear(older, newer):
    return judging.is_clear(claims.read(older), claims.read(newer))


@pytest.mark.parametrize(("older", "newer"), CLEAR)
def test_clear(older, newer):
    assert is_clear(older, newer)


@pytest.mark.parametrize(("older", "newer"), NOT_CLEAR)
def test_not_clear(older, newer):
    assert not is_clear(older, newer)


WORDS = sorted({word for pair in CLEAR + NOT_CLEAR for text in pair for word in text.split()})
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12).map(" ".join)


@given(TEXTS, TEXTS, st.none() | st.floats(-1, 1))
def test_any_two_texts_can_be_judged_and_none_replaces_itself(older, newer, cosine):
    assert 0 <= judging.likelihood(claims.read(older), claims.read(newer), cosine) <= 1
    assert not is_clear(older, older)


def test_no_labelled_pair_is_clear_unless_it_is_a_replacement():
    assert [pair for pair in labelled() if pair[0] != "R" and is_clear(*pair[1:])] == []
