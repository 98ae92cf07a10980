"""The daemon's methods, each of which returns a future."""

from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Optional, TypedDict, Union
from urllib.parse import unquote, urlsplit

from ._decoding import camel_case, decode, decoder
from ._session import Session
from ._sources import absolute, is_ir, read_coverage
from .audit import Audit
from .documents import Document, Place, Workspace, position_json
from .errors import Error, Incomplete
from .model import (
    Command,
    ExitValue,
    Expansion,
    FunctionWork,
    Instance,
    Instruction,
    Loop,
    Problem,
    Stats,
    Value,
)
from .remarks import Remark
from .results import Loops, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

File = Union[str, os.PathLike[str], Document]


class Options(TypedDict, total=False):
    """The keywords of every query. Those down to `compile_deadline` are the protocol's params."""

    function: str | None
    position: Place | None
    bindings: Mapping[str, int] | None
    limits: Mapping[str, int] | None
    explain: bool
    deadline: float | None
    scope: Literal["function", "file", "program"] | None
    program: Sequence[File] | None
    flags: Sequence[str] | None
    directory: str | os.PathLike[str] | None
    database: str | os.PathLike[str] | None
    allowed_compilers: Sequence[str] | None
    foreign_annotations: bool | None
    coverage: str | os.PathLike[str] | None
    compile_deadline: float | None
    remote: bool
    """Paths are under the remote daemon's root, and nothing is sent."""
    partial: bool
    """Return a result that has problems, rather than raise `Incomplete`."""
    timeout: float | None
    """Seconds, in place of the connection's. None waits for ever."""


_AUDIT_OPTIONS = Options.__annotations__.keys() - {
    *("function", "position", "bindings", "explain", "program", "partial")
}


def _spelled(numbers: Mapping[Any, object] | None) -> dict[str, str] | None:
    """Decimal strings, since JSON's numbers stop at 64 bits."""
    return None if numbers is None else {str(key): str(value) for key, value in numbers.items()}


def _listed(words: Sequence[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


class Requests:
    """`Daemon.submit`. Cancelling a future cancels its request at the daemon."""

    def __init__(
        self, session: Session, workspace: Workspace, timeout: float | None, *, waits: bool = False
    ) -> None:
        self._waits = waits
        self._session = session
        self._workspace = workspace
        self._timeout = timeout

    def loops(
        self, file: File, *, included: bool = False, **options: Unpack[Options]
    ) -> Future[Loops]:
        """How often each loop runs. With `included`, those of the project's headers too."""
        own = {"included": included or None}
        return self._query("scev/loops", "loops", Loop, file, options, own)

    def work(
        self, file: File, *, included: bool = False, **options: Unpack[Options]
    ) -> Future[Result[FunctionWork]]:
        """How many trips one call of each function makes, with all that it calls."""
        own = {"included": included or None}
        return self._query("scev/work", "functions", FunctionWork, file, options, own)

    def remarks(self, file: File, **options: Unpack[Options]) -> Future[Result[Remark]]:
        """What Clang's optimiser does with each loop, and why it does no more."""
        return self._query("scev/remarks", "remarks", Remark, file, options)

    def exit_values(self, file: File, **options: Unpack[Options]) -> Future[Result[ExitValue]]:
        """What each loop leaves behind."""
        return self._query("scev/exitValues", "exitValues", ExitValue, file, options)

    def value(
        self,
        file: File,
        name: str | None = None,
        *,
        iteration: int | None = None,
        **options: Unpack[Options],
    ) -> Future[Result[Value]]:
        """How the value with this name, or at `position`, evolves."""
        own = {"name": name, "iteration": None if iteration is None else str(iteration)}
        return self._query("scev/value", "values", Value, file, options, own)

    def expansion_cost(
        self,
        file: File,
        name: str | None = None,
        *,
        budget: int | None = None,
        target: str | None = None,
        cpu: str | None = None,
        **options: Unpack[Options],
    ) -> Future[Result[Expansion]]:
        """Whether LLVM would find counts and values too costly to expand."""
        own = {"name": name, "budget": budget, "target": target, "cpu": cpu}
        return self._query("scev/expansionCost", "expansions", Expansion, file, options, own)

    def instruction_cost(
        self,
        file: File,
        name: str | None = None,
        *,
        operands: Mapping[int, int | str] | None = None,
        kind: str | None = None,
        target: str | None = None,
        cpu: str | None = None,
        **options: Unpack[Options],
    ) -> Future[Result[Instruction]]:
        """What the instruction with this name, or at `position`, costs."""
        own = {"name": name, "operands": _spelled(operands), "kind": kind}
        own.update(target=target, cpu=cpu)
        return self._query("scev/instructionCost", "instructions", Instruction, file, options, own)

    def audit(
        self,
        *files: File,
        max_trips: int | None = None,
        strict: bool = False,
        forbid: Sequence[str] = (),
        fail_on: Sequence[str] = (),
        exclude: Sequence[str] = (),
        shard: tuple[int, int] = (1, 1),
        **options: Unpack[Options],
    ) -> Future[Audit]:
        """Whether every loop of these files, or else of all in `database`, has a bound."""
        if unknown := options.keys() - _AUDIT_OPTIONS:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        remote = options.get("remote", False)
        if self._session.is_remote and not remote and not files:
            raise ValueError("name the files to send, or give remote=True for the daemon's own")
        with self._workspace.lock:
            params = {
                **self._params(options),
                "files": [self._uri(each, remote) for each in files],
                "folder": self._path(".", remote).as_uri(),
                "max": None if max_trips is None else str(max_trips),
                "strict": strict,
                "forbid": _listed(forbid),
                "failOn": _listed(fail_on),
                "exclude": _listed(exclude),
                "shard": {"index": shard[0], "count": shard[1]},
            }
            return self._request("scev/audit", params, files, options, decoder(Audit))

    def stats(self, *, timeout: float | None = None) -> Future[Stats]:
        """The daemon's counters."""
        seconds = self._timeout if timeout is None else timeout
        return self._session.connection.request("scev/stats", None, decoder(Stats), seconds)

    def call(
        self, method: str, params: object = None, *, timeout: float | None = None
    ) -> Future[Any]:
        """Any method, with plain JSON in and out."""
        seconds = self._timeout if timeout is None else timeout
        return self._session.connection.request(method, params, lambda json: json, seconds)

    def _query(
        self,
        method: str,
        member: str,
        shape: Any,
        file: File,
        options: Options,
        own: Mapping[str, object] | None = None,
    ) -> Future[Any]:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")

        def convert(json: Any) -> Result[Any]:
            result: Result[Any] = (Loops if shape is Loop else Result)(
                items=tuple(map(decoder(shape), json[member])),
                problems=tuple(decode(Problem, each) for each in json["problems"]),
                version=json["version"],
                scope=json["scope"],
                command=decoder(Optional[Command])(json["command"]),
                instances=decoder(Mapping[str, tuple[Instance, ...]])(json["instances"]),
                notes=tuple(json.get("notes", ())),
            )
            if result.problems and not options.get("partial"):
                raise Incomplete(result)
            return result

        with self._workspace.lock:
            document = {"uri": self._uri(file, options.get("remote", False))}
            params: dict[str, object] = {"textDocument": document, **self._params(options)}
            params.update(own or {})
            files = [file, *(options.get("program") or ())]
            return self._request(method, params, files, options, convert)

    def _request(
        self,
        method: str,
        params: Mapping[str, object],
        files: Sequence[File],
        options: Options,
        convert: Callable[[Any], Any],
    ) -> Future[Any]:
        """Sends the files that a remote daemon needs, and asks. Hold the workspace's lock."""
        given = {key: value for key, value in params.items() if value is not None}
        timeout = options.get("timeout", self._timeout)
        if self._session.is_remote:
            given["lendsFiles"] = not options.get("remote")
            paths = [each.path if isinstance(each, Document) else absolute(each) for each in files]
            self._workspace.send([] if options.get("remote") else paths, given)
            if given["lendsFiles"] and not self._waits:
                self._lend_now([path for path in paths if not is_ir(path)], given, timeout)
        return self._session.connection.request(method, given, convert, timeout)

    def _lend_now(
        self, paths: Sequence[Path], params: Mapping[str, object], timeout: float | None
    ) -> None:
        """A future is about the headers as they are at the call, which the caller may then edit."""
        connection = self._session.connection
        asked: list[dict[str, object]] = [
            {**params, "textDocument": {"uri": path.as_uri()}} for path in paths
        ]
        for future in [connection.request("scev/includes", it, list, timeout) for it in asked]:
            with contextlib.suppress(Error):  # The question itself reports it.
                connection.wait(future)

    def _params(self, options: Options) -> dict[str, Any]:
        remote = options.get("remote", False)
        plain = ("function", "limits", "deadline", "allowed_compilers", "compile_deadline")
        params: dict[str, Any] = {camel_case(name): options.get(name) for name in plain}
        params["bindings"] = _spelled(options.get("bindings"))
        params["foreignAnnotations"] = options.get("foreign_annotations")
        params["explain"] = True if options.get("explain") else None
        if (position := options.get("position")) is not None:
            params["position"] = position_json(position)
        if (program := options.get("program")) is not None:
            params["program"] = [self._uri(each, remote) for each in program]
        params["scope"] = options.get("scope") or ("file" if program is None else "program")
        if (flags := options.get("flags")) is not None:
            words = shlex.split(flags) if isinstance(flags, str) else flags
            params["flags"] = [os.fspath(word) for word in words]
            params["directory"] = str(self._path(".", remote))
        if (directory := options.get("directory")) is not None:
            params["directory"] = str(self._path(directory, remote))
        if (database := options.get("database")) is not None:
            params["database"] = str(self._path(database, remote))
        if (coverage := options.get("coverage")) is not None:
            params["coverage"] = str(self._path(coverage, remote))
            if self._session.is_remote and not remote:
                params["coverageText"] = read_coverage(absolute(coverage))
        return params

    def _uri(self, file: File, remote: bool) -> str:
        if isinstance(file, Document):
            self._workspace.require_open(file)
            return file.uri
        return self._path(file, remote).as_uri()

    def _path(self, path: str | os.PathLike[str], remote: bool) -> Path:
        if not remote:
            return absolute(path)
        if self._session.root is None:
            name = self._session.connection.name
            raise Error(f"{name} has no root to look for {os.fspath(path)} in")
        return Path(unquote(urlsplit(self._session.root).path), path)
