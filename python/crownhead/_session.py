"""A conversation with the engine that never gets out of step.

Whatever interrupts an exchange ends the process, since its answers can no longer be matched with the questions. The
next exchange starts another, with the same options.
"""

from __future__ import annotations

import contextlib
import threading
import warnings
from collections.abc import Generator, Iterator, Mapping, Sequence

from ._process import Error, Process

HANDSHAKE_SECONDS = 10
ERROR = "info string error: "
WARNING = "info string warning: "


def one_line(what: str, text: object) -> str:
    """Users' text, which must not become a second command."""
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a string, not {type(text).__name__}")
    if not text.strip().isprintable():
        raise Error(f"{what} must be one line of plain text, not {text!r}")
    return text.strip()


class Session:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._process: Process | None = None
        self._is_closed = False
        self._lock = threading.RLock()
        #: Those that the engine has accepted, by their names without case and spaces.
        self.options: dict[str, tuple[str, str]] = {}
        #: Stands for the search whose answers are still to be read, if there is one.
        self._search: object | None = None

    def close(self) -> None:
        self._is_closed = True
        process = self._process
        if process:
            process.kill()
        with self._lock:
            self._drop_process()

    def configure(self, options: Mapping[str, str]) -> None:
        with self._lock:
            for name, value in options.items():
                key = "".join(filter(str.isalnum, name)).lower()
                # A file is read again even if it is the same.
                if self.options.get(key) != (name, value) or key.endswith(("file", "path")):
                    self.ask([f"setoption name {name} value {value}", "isready"], "readyok")
                    self.options[key] = (name, value)

    def ask(self, commands: Sequence[str], last: str, options: Mapping[str, str] | None = None) -> list[str]:
        """The answers up to the one that starts with `last`. Only then does a refusal raise its error."""
        with self._lock:
            self.configure(options or {})
            with self._exchange() as process:
                process.send(commands)
                answers = _read_to(process, last)
        return _checked(answers)

    def search(self, commands: Sequence[str], options: Mapping[str, str]) -> Generator[str, None, None]:
        """The answers as they come. The search ends when this is closed, or when anything else is asked."""
        search = object()
        with self._lock:
            self.configure(options)
            with self._exchange() as process:
                process.send(commands)
                self._search = search
        try:
            while True:
                with self._lock:
                    if self._search is not search:
                        return
                    with self._guard():
                        answer = process.read()
                        if answer.startswith("bestmove"):
                            self._search = None
                yield from _checked([answer])
        finally:
            with self._lock, contextlib.suppress(Error):
                if self._search is search:
                    with self._guard():
                        self._end_search(process)

    @contextlib.contextmanager
    def _exchange(self) -> Iterator[Process]:
        if self._is_closed:
            raise Error("the engine is closed")
        with self._guard():
            process = self._process or self._start()
            self._end_search(process)
            yield process

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._drop_process()
            raise

    def _drop_process(self) -> None:
        process, self._process, self._search = self._process, None, None
        if process:
            process.close()

    def _end_search(self, process: Process) -> None:
        if self._search:
            process.send(["stop"])
            _read_to(process, "bestmove")
            self._search = None

    def _start(self) -> Process:
        process = self._process = Process(self._command)
        timer = threading.Timer(HANDSHAKE_SECONDS, process.kill)
        timer.daemon = True
        timer.start()
        try:
            process.send(["uci"])
            _read_to(process, "uciok")
        except Error as error:
            raise Error(f"{self._command[0]} does not answer as an engine") from error
        finally:
            timer.cancel()
        process.send([f"setoption name {name} value {value}" for name, value in self.options.values()] + ["isready"])
        _checked(_read_to(process, "readyok"))
        return process


def _read_to(process: Process, last: str) -> list[str]:
    answers = [process.read()]
    while not answers[-1].startswith(last):
        answers.append(process.read())
    return answers


def _checked(answers: list[str]) -> list[str]:
    for answer in answers:
        if answer.startswith(ERROR):
            raise Error(answer.removeprefix(ERROR))
        if answer.startswith(WARNING):
            warnings.warn(answer.removeprefix(WARNING), RuntimeWarning, stacklevel=4)
    return answers
