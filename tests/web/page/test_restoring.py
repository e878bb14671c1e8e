"""A new machine gets its memories from a real S3 server on loopback, with nothing but the page."""

from playwright.sync_api import expect

from tests.bucket import KEY, SECRET, needs_bucket
from tests.web.page.conftest import confirm, go, press


@needs_bucket
def test_a_new_machine_is_restored_from_a_bucket_and_finds_by_meaning(visit, owner, make_daemon, bucket):
    endpoint = bucket.config["endpoint"]
    owner.add("The cat sleeps on the sofa"), owner.add("Releases go out on Fridays")
    access = {"endpoint": endpoint, "accessKeyId": KEY, "secretAccessKey": SECRET}
    owner.call("agent_memory_sync_setup", remote="s3://memories/page", **access)
    owner.call("agent_memory_sync")
    owner.call("agent_memory_sync_forget")

    page = visit(make_daemon(model=True).json("ui")["url"])
    page.get_by_role("link", name="restore from another machine").click()
    press(page, "Use an S3 bucket")
    typed = {"Bucket": "memories/page", "Endpoint": endpoint, "Access key ID": KEY, "Secret access key": "wrong"}
    for label, value in typed.items():
        page.get_by_label(label, exact=True).fill(value)
    press(page, "Connect")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Secret access key").fill(SECRET)
    confirm(page, "Connect")
    expect(page.locator(".figures")).to_contain_text("2to receive")
    press(page, "Restore only")
    expect(page.locator(".figures")).to_contain_text("2received")
    go(page, "Memories")
    page.get_by_role("searchbox").fill("宠物在哪里休息")
    expect(page.locator(".card").first).to_contain_text("The cat sleeps on the sofa")
    expect(page.locator(".why").first).to_contain_text("Meaning")
