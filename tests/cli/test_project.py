from tests.harness import repository


def test_a_project_from_init_to_its_move(daemon, tmp_path):
    root = repository(tmp_path.resolve() / "shop")
    (root / "src").mkdir()

    def run(*arguments, **options):
        return daemon.run(*arguments, cwd=root / "src", **options)

    assert run("init").stdout == f"Created {root}/AGENTS.md\n"
    assert "has all its sections" in run("init").stdout
    added = run("project", "add", "Use \x1b[31mpnpm", "--category", "tooling").stdout.split()[-1]
    run("project", "step", "Launch", "in_progress")
    run("project", "params", "top_p=0.9", "model=small")
    shown = run("project", "show").stdout
    assert added in shown
    assert "\x1b" not in shown
    changed = run("project", "edit", added, input="Use bun\n").stdout.split()[-1]
    file = daemon.json("project", "show", cwd=root)
    assert (file["title"], file["params"][0]["params"]) == ("shop", {"top_p": 0.9, "model": "small"})
    assert "[tooling] Use bun" in run("project", "summary").stdout
    assert "top_p" in run("project", "prune", "--days", "0").stdout
    run("project", "remove", changed)
    assert "NAME=VALUE" in run("project", "params", "oops", code=2).stderr

    root = root.rename(root.with_name("moved"))
    run("project", "link", file["projectId"])
    run("project", "open")
    assert str(root) in run("project", "list").stdout
    run("project", "close")
    assert "No project is open" in run("project", "list").stdout
