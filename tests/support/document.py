"""Documents as a client sees them. Places are found by their text, never by counting."""

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


class Document:
    """Something to ask about."""

    def __init__(self, client, uri, text=""):
        self.client = client
        self.uri = uri
        self.text = text

    def send(self, method, **params):
        return self.client.send(method, {"textDocument": {"uri": self.uri}, **params})

    def ask(self, method, **params):
        return self.send(method, **params).result()

    def loops(self, **params):
        """The loops, of a text that must have no problems."""
        answer = self.ask("scev/loops", **params)
        assert answer["problems"] == []
        return answer["loops"]

    def offset(self, needle, after=""):
        """Where `needle` first stands, from the first `after` on."""
        return self.text.index(needle, self.text.index(after))

    def position(self, needle, after=""):
        return self.position_at(self.offset(needle, after))

    def position_at(self, offset):
        before = self.text[:offset]
        codec, width = UNITS[self.client.encoding]
        column = len(before.rpartition("\n")[2].encode(codec)) // width
        return {"line": before.count("\n"), "character": column}


class OpenDocument(Document):
    """Unsaved text, which is edited by incremental changes."""

    version = 1

    def replace(self, old, new, after=""):
        start = self.offset(old, after)
        self.splice(start, start + len(old), new)

    def splice(self, start, end, new):
        span = {"start": self.position_at(start), "end": self.position_at(end)}
        self.text = self.text[:start] + new + self.text[end:]
        self.change({"range": span, "text": new})

    def rewrite(self, text):
        self.text = text
        self.change({"text": text})

    def change(self, *changes):
        """Send content changes as they are; `text` is the caller's to keep up."""
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": changes}
        self.client.notify("textDocument/didChange", params)

    def close(self):
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})
