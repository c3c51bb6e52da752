"""The results of a run so far, so that a stopped run resumes: a header, then a JSON line for each."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from halma.errors import HalmaError

_HEADER = b'{"format": "halma-journal", "version": 1}\n'


def task_keys(function: Callable[[Any], Any], tasks: list[Any]) -> list[str]:
    """Name each task by its content, so that a longer run reuses a shorter one and another run nothing."""
    work, seen, keys = _name(function), Counter[str](), []
    for task in tasks:
        digest = hashlib.sha256(json.dumps([work, task], sort_keys=True).encode()).hexdigest()[:24]
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


def _name(function: Callable[..., Any]) -> str:
    if isinstance(function, partial):
        return f"{_name(function.func)} {function.args} {function.keywords}"
    return str(getattr(function, "__name__", function))


class Journal:
    """`results` holds what the file held when it was opened. Without a path nothing is kept."""

    def __init__(self, path: Path | str | None) -> None:
        self.results: dict[str, Any] = {}
        self._path = path
        self._file: BinaryIO | None = None
        if path is None:
            return
        with self._reported():
            if Path(path).exists() and not Path(path).is_file():
                raise HalmaError(f"{path}: a journal must be a plain file")
            self._file = Path(path).open("a+b")  # noqa: SIM115 - `close` does it
            self._read(self._file)

    def add(self, key: str, result: Any) -> None:
        if self._file:
            with self._reported():
                self._file.write(json.dumps({"task": key, "result": result}).encode() + b"\n")
                self._file.flush()
                os.fsync(self._file.fileno())

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _read(self, file: BinaryIO) -> None:
        file.seek(0)
        header = file.readline(len(_HEADER) + 1).replace(b"\r\n", b"\n")
        if not _HEADER.startswith(header):
            raise HalmaError(f"{self._path}: this is not a journal of this release of halma; it is left as it is")
        whole = file.tell() if header == _HEADER else 0
        for number, line in enumerate(file, 2):
            # A run that was killed may have left half a line, and that task is simply run again.
            if line.endswith(b"\n"):
                self._read_entry(number, line)
                whole += len(line)
        file.truncate(whole)
        file.write(b"" if whole else _HEADER)
        file.flush()

    def _read_entry(self, number: int, line: bytes) -> None:
        try:
            if line.strip():
                entry = json.loads(line)
                self.results[entry["task"]] = entry["result"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise HalmaError(f"{self._path}: line {number} is damaged; delete it to run that task again") from None

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise HalmaError(f"{self._path}: cannot keep the journal: {str(error.strerror).lower()}") from None
        except HalmaError:
            self.close()
            raise
