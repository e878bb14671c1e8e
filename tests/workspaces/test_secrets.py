"""A file's secrets are found as the file reads, not only as it is written."""

SECRET = "Zq8Lm2Np4Rv"

FILE = f"""# Access

- The staging database password is
  {SECRET}1 until March
- Send the header Bearer
  {SECRET * 2}
- DB\\_PASSWORD={SECRET}2
- 测试环境的密
  码是{SECRET}3
- Password:<br>{SECRET}4

```
API_KEY
region2east
```

- Deploy on Fridays
"""


def test_wrapping_and_escapes_hide_no_secret(project, root, keyword_daemon):
    (root / "AGENTS.md").write_text(FILE)
    project("open")
    assert project.find("staging") == ["The staging database password is [REDACTED] until March"]
    summary = project("summary")["text"]
    assert (SECRET in summary, summary.count("[REDACTED]"), "region2east" in summary) == (False, 5, True)
    assert keyword_daemon.files_holding(SECRET) == []
