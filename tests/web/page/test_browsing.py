"""Finding, reading and changing memories in the page."""

import pytest
from playwright.sync_api import expect

from tests.harness import repository, until
from tests.web.page.conftest import confirm, go, link, press

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b> &amp; (.*'


def texts(page):
    return page.locator(".card .text")


def await_silence(page):
    """Wait until the page asks nothing any more. It never would if it polled, or if its reads counted as changes."""
    sent = []
    page.on("request", lambda request: sent.append(request))

    def stays_silent():
        sent.clear()
        page.wait_for_timeout(700)
        return not sent

    until(stays_silent)


def test_it_follows_changes_and_is_silent_between_them(page, owner):
    expect(page.get_by_text("No memories here yet")).to_be_visible()
    id = owner.add("Deploy on Tuesdays")
    expect(texts(page)).to_have_text(["Deploy on Tuesdays"])
    await_silence(page)
    texts(page).click()
    owner.call("agent_memory_delete", id=id)
    expect(page.get_by_text("Deploy on Tuesdays")).to_have_count(0)


def test_search_as_you_type_by_keyboard_alone(page, owner):
    id = owner.add("Staging runs Postgres 16")
    owner.add("Prefer tabs")
    expect(texts(page)).to_have_count(2)
    page.keyboard.type("/postgres")
    expect(texts(page)).to_have_text(["Staging runs Postgres 16"])
    expect(page.locator("mark")).to_have_text("Postgres")
    expect(page.locator(".why")).to_contain_text("Words100%")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Created")
    page.keyboard.press("Escape")
    expect(page.locator(".card")).to_be_focused()
    assert [each["accessCount"] for each in owner.call("agent_memory_list")["memories"] if each["id"] == id] == [0]


def test_filters_and_paging(page, owner, tmp_path):
    owner.call("agent_memory_index_batch", memories=[{"content": f"Note {at}"} for at in range(50)])
    owner.add("Old and tagged", tags=["ops"], createdAt="2020-01-01T00:00:00Z")
    owner.add("In a project", root=str(repository(tmp_path / "shop")))
    expect(page.get_by_text("52 memories")).to_be_visible()
    press(page, "Show more")
    expect(texts(page)).to_have_count(52)
    page.get_by_label("Level or project").select_option(label="shop (1)")
    expect(texts(page)).to_have_text(["In a project"])
    page.get_by_label("Level or project").select_option(label="Any level")
    page.get_by_label("Tag").select_option("ops")
    expect(texts(page)).to_have_text(["Old and tagged"])
    page.get_by_label("Period").select_option(label="Past year")
    press(page, "Clear filters")
    expect(texts(page)).to_have_count(40)


def test_add_edit_restore_archive_and_erase(page, owner):
    press(page, "Add memory")
    page.get_by_label("Text").fill("Use npm")
    page.get_by_label("Tags").fill("tools，js")
    confirm(page, "Save")
    texts(page).click()
    press(page, "Edit")
    page.get_by_label("Text").fill(" ")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("is empty")
    [memory] = owner.call("agent_memory_list")["memories"]
    assert memory["tags"] == ["tools", "js"]
    owner.call("agent_memory_update", id=memory["id"], title="Set meanwhile")
    page.get_by_label("Text").fill("Use pnpm")
    confirm(page, "Save")
    assert [(each["title"], each["content"]) for each in owner.call("agent_memory_list")["memories"]] == [
        ("Set meanwhile", "Use pnpm")
    ]
    page.get_by_role("button", name="Restore this version").last.click()
    expect(page.locator(".sheet .content")).to_have_text("Use npm")
    press(page, "Archive")
    expect(texts(page)).to_have_count(0)
    press(page, "Restore")
    expect(texts(page)).to_have_text(["Use npm"])
    press(page, "Erase")
    confirm(page, "Erase")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert owner.contents() == owner.contents(state="archived") == []


def test_adding_a_tag_leaves_the_others_whole(page, owner):
    tags = ["Smith, John", "甲、乙，丙", '"quoted"', '5" disk', "a\\b,\nc"]
    id = owner.add("Tagged", tags=tags)
    texts(page).click()
    press(page, "Edit")
    box = page.locator("[name=tags]")
    box.fill(box.input_value() + ', new, "Doe, Jane", "open')
    confirm(page, "Save")
    assert owner.call("agent_memory_get", id=id)["tags"] == [*tags, "new", "Doe, Jane", '"open']


@pytest.mark.parametrize("partition", ["", "/domain:pd_work"])
def test_a_new_memory_follows_its_partition_through_a_sign_in(visit, daemon, partition):
    owner = daemon.connect()
    owner.call("private_domain_create", name="Work", id="pd_work")
    page = visit(link(owner))
    page.get_by_label("Partition", exact=True).select_option(
        owner.call("agent_memory_whoami")["memoryScope"] + partition
    )
    press(page, "Add memory")
    page.get_by_label("Text").fill("Typed meanwhile")
    owner.call("agent_memory_login", userId="42", migrate=True)
    confirm(page, "Save")
    assert owner.contents(memoryScope=f"user:42{partition}") == ["Typed meanwhile"]


def test_stored_text_is_never_markup(page, owner, page_daemon):
    labels = dict.fromkeys(("title", "category", "speaker"), f"{MARKUP}!")
    owner.add(MARKUP, tags=["<b>tag</b>"], metadata={"note": MARKUP}, **labels)
    owner.call("private_domain_create", name=MARKUP)
    page_daemon.connect("marked-up", name=MARKUP).close()
    page.get_by_role("searchbox").fill(MARKUP)
    expect(page.locator(".why")).to_be_visible()
    texts(page).click()
    expect(page.locator(".sheet .content")).to_have_text(MARKUP)
    assert page.locator("main b, main img, dialog b, dialog img").count() == 0
    page.keyboard.press("Escape")
    for view in ("Partitions", "Clients"):
        go(page, view)
        expect(page.locator(".subject").get_by_text(MARKUP, exact=True)).to_be_visible()


def test_a_pair_is_settled(visit, make_daemon):
    owner = make_daemon(model=True).connect()
    older, newer = "The API rate limit is 100 requests a minute", "The API rate limit is 500 requests a minute"
    owner.add(older), owner.add(newer)
    owner.await_vectors()
    page = visit(link(owner))
    expect(page.get_by_role("link", name="Review")).to_have_text("Review1")
    page.get_by_role("searchbox").fill("rate limit")
    await_silence(page)
    go(page, "Review")
    expect(page.locator(".pair .content")).to_have_text([older, newer])
    press(page, "Keep newer")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert (owner.contents(), owner.contents(state="superseded")) == ([newer], [older])


def test_chinese_dark_and_narrow(visit, owner):
    owner.add("数据库迁移必须可以回滚" + "x" * 300, tags=["y" * 200])
    page = visit(link(owner), "zh-CN", color_scheme="dark", viewport={"width": 360, "height": 700})
    page.get_by_role("searchbox").fill("迁移")
    expect(page.locator("mark")).to_have_text("迁移")
    for view in ("记忆", "待确认", "分区", "客户端", "同步", "模型"):
        go(page, view)
        expect(page.get_by_role("heading", level=1)).to_have_text(view)
        expect(page.locator("main .panel, main .empty").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("html")).to_have_css("background-color", "rgb(18, 20, 21)")
    press(page, "主题：跟随系统")
    press(page, "English")
    expect(page.get_by_role("heading", level=1)).to_have_text("Model")
    expect(page.locator("html")).to_have_css("background-color", "rgb(247, 247, 245)")


def test_both_languages_have_the_same_words(page):
    shapes = """async () => {
        const keys = (words, path) => typeof words === "object"
            ? Object.entries(words).flatMap(([key, value]) => keys(value, `${path}.${key}`))
            : [`${path}: ${typeof words}`];
        const load = async (code) => keys((await import(new URL(`js/words/${code}.js`, location))).default, "");
        return [await load("en"), await load("zh")];
    }"""
    english, chinese = page.evaluate(shapes)
    assert english == chinese and ".cancel: string" in english
