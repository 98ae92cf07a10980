"""What an editor declares, asks and shows."""

from tests.support.daemon import wait_for
from tests.support.ir import X86_64, counted

TIMES = "\N{MULTIPLICATION SIGN}"
PUBLISH = "textDocument/publishDiagnostics"
REFRESH = "workspace/inlayHint/refresh"

MARKDOWN = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}
REFRESHING = {**MARKDOWN, "workspace": {"inlayHint": {"refreshSupport": True}}}


def one_loop(name, parameters, body):
    """A function whose loop is the block `%loop`."""
    return f"""define void @{name}({parameters}) {{
entry:
  br label %loop
loop:
  {body}
exit:
  ret void
}}
"""


BOUNDED = one_loop(
    "bounded",
    "ptr %a",
    """%i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %p
  %found = icmp eq i64 %x, 0
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit""",
)
CONDITIONAL = one_loop(
    "conditional",
    "i32 %n",
    """%i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %wide = zext i8 %next to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %loop, label %exit""",
)
UNKNOWN = one_loop(
    "unknown",
    "ptr %flag",
    """%more = load volatile i1, ptr %flag
  br i1 %more, label %loop, label %exit""",
)
NO_EXIT = one_loop("no_exit", "", "br label %loop")
MISSED_EXIT = one_loop(
    "missed_exit",
    "",
    """%i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %wide = zext i8 %next to i32
  %more = icmp ult i32 %wide, 300
  br i1 %more, label %loop, label %exit""",
)
NEST = """define void @nest() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add nsw i32 %j, 1
  %j.more = icmp slt i32 %j.next, 7
  br i1 %j.more, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %i.more = icmp slt i32 %i.next, 30
  br i1 %i.more, label %outer, label %exit
exit:
  ret void
}
"""
SYMBOLIC = counted("symbolic", "%n", parameters="i32 %n")
EVERY_KIND = X86_64 + counted("constant", 100) + BOUNDED + NO_EXIT + UNKNOWN


def send_hints(document, start=0, end=None):
    """Ask for the hints between two offsets."""
    end = len(document.text) if end is None else end
    span = {"start": document.position_at(start), "end": document.position_at(end)}
    return document.send("textDocument/inlayHint", range=span)


def hints(document, start=0, end=None):
    return send_hints(document, start, end).result()


def labels(document, start=0, end=None):
    return [hint["label"] for hint in hints(document, start, end)]


def try_hover(document, needle, after=""):
    return document.ask("textDocument/hover", position=document.position(needle, after))


def hover(document, needle, after=""):
    """A hover is null until its answer is ready, so this asks until it is there."""
    return wait_for(lambda: try_hover(document, needle, after))


def hover_text(document, needle, after=""):
    return hover(document, needle, after)["contents"]["value"]


def span(document, needle, after=""):
    """The range of a piece of text."""
    start = document.offset(needle, after)
    return {"start": document.position_at(start), "end": document.position_at(start + len(needle))}


def diagnostics(document):
    """Wait for those of the document's present version, under its very URI."""

    def wanted(message):
        params = message["params"] if message.get("method") == PUBLISH else {}
        return (params.get("uri"), params.get("version")) == (document.uri, document.version)

    return document.client.take(wanted)["params"]["diagnostics"]


def received(client, method):
    """What the server has sent of a method, up to a reply to a new request."""
    client.stats()
    return [message for message in client.inbox if message.get("method") == method]


def configure(client, **settings):
    client.notify("workspace/didChangeConfiguration", {"settings": {"scevd": settings}})
