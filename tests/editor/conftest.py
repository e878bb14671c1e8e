from tests.workspaces.conftest import keyword_daemon, project, root

__all__ = ["keyword_daemon", "project", "root"]
