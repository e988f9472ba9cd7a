"""The engine's program as lines in and lines out."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import sysconfig
import weakref
from collections.abc import Sequence
from pathlib import Path

NAME = "crownhead.exe" if sys.platform == "win32" else "crownhead"


class Error(Exception):
    """The engine has refused something, or has failed. The message says why."""


def bundled_program() -> Path:
    """The program that was installed with this module."""
    folders = [Path(sysconfig.get_path("scripts")), Path(sysconfig.get_path("scripts", f"{os.name}_user"))]
    # Nearest first: `pip install --target` puts it beside the module, and a prefix puts it some folders above.
    nearby = [above / scripts for above in Path(__file__).absolute().parents[1:5] for scripts in ("bin", "Scripts")]
    for folder in nearby + folders:
        if (folder / NAME).is_file():
            return folder / NAME
    raise Error(f"{NAME} was not installed with this module; give Engine its path")


class Process:
    """It is killed when this is dropped, and when Python exits."""

    def __init__(self, command: Sequence[str]) -> None:
        # Ctrl-C is for Python to handle, so it must not reach the engine.
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            flags = 0
        try:
            self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True, creationflags=flags
            )
        except (OSError, ValueError) as error:
            raise Error(f"cannot start {command[0]}: {error}") from error
        self.close = weakref.finalize(self, _close, self._child)

    def kill(self) -> None:
        """Ends a read that another thread is waiting in."""
        _kill(self._child)

    def send(self, commands: Sequence[str]) -> None:
        assert self._child.stdin
        # If it has ended, the next read says so.
        with contextlib.suppress(OSError, ValueError):
            self._child.stdin.write("".join(f"{command}\n" for command in commands).encode())
            self._child.stdin.flush()

    def read(self) -> str:
        assert self._child.stdout
        line = self._child.stdout.readline()
        if not line:
            self.close()
            raise Error(f"the engine has ended, with status {self._child.returncode}")
        return line.decode(errors="replace").rstrip()


def _kill(child: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32" and child.poll() is None:
        # A wrapper's own children go too.
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()


def _close(child: subprocess.Popen[bytes]) -> None:
    _kill(child)
    child.wait()
    for pipe in filter(None, (child.stdin, child.stdout)):
        with contextlib.suppress(OSError):
            pipe.close()
