"""An editor with one document, in plain JSON."""

import re

CAPABILITIES = {
    "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Buffer:
    def __init__(self, wire, path, text, encoding="utf-16", capabilities=CAPABILITIES):
        self.wire, self.uri, self.text, self.version = wire, path.as_uri(), text, 1
        self._codec, self._width = UNITS[encoding]
        capabilities = capabilities | {"general": {"positionEncodings": [encoding]}}
        hello = wire.call("initialize", processId=None, rootUri=path.parent.as_uri(), capabilities=capabilities)
        assert hello["capabilities"]["positionEncoding"] == encoding
        wire.notify("initialized")
        document = {"uri": self.uri, "languageId": "markdown", "version": 1, "text": text}
        wire.notify("textDocument/didOpen", textDocument=document)

    def call(self, method, **params):
        return self.wire.call(f"textDocument/{method}", textDocument={"uri": self.uri}, **params)

    def type(self, text):
        self.text, self.version = text, self.version + 1
        document = {"uri": self.uri, "version": self.version}
        self.wire.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        self.wire.call("agent_memory_whoami")

    def diagnostics(self):
        def is_current(message):
            return message.get("method", "").endswith("Diagnostics") and message["params"]["version"] == self.version

        return self.wire.expect(is_current)["params"]["diagnostics"]

    def actions(self, range):
        return self.call("codeAction", range=range, context={"diagnostics": []})

    def range_of(self, words):
        start = self.text.index(words)
        return {"start": self._position(start), "end": self._position(start + len(words))}

    def edited(self, edit):
        (change,) = edit["documentChanges"]
        text = self.text
        for each in reversed(change["edits"]):
            start, end = (self._offset(each["range"][side]) for side in ("start", "end"))
            text = text[:start] + each["newText"] + text[end:]
        return text

    def next_edit(self):
        return self.wire.expect(lambda message: message.get("method") == "workspace/applyEdit")

    def answer(self, request):
        """Take an edit as an editor would: only if it is for this version."""
        edit = request["params"]["edit"]
        applied = edit["documentChanges"][0]["textDocument"]["version"] == self.version
        self.wire.send({"jsonrpc": "2.0", "id": request["id"], "result": {"applied": applied}})
        if applied:
            self.type(self.edited(edit))

    def _position(self, offset):
        *above, last = self.text[:offset].split("\n")
        return {"line": len(above), "character": len(last.encode(self._codec)) // self._width}

    def _offset(self, position):
        lines = re.split("(?<=\n)", self.text)
        before = lines[position["line"]].encode(self._codec)[: position["character"] * self._width]
        return sum(map(len, lines[: position["line"]])) + len(before.decode(self._codec))
