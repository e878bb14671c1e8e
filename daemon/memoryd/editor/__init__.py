"""The language server that an editor's connection gets. Only this package sees pygls."""
