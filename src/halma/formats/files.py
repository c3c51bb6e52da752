"""Reading text as people save it, and writing files atomically."""

import codecs
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from halma.errors import HalmaError, NotationError, located

MAX_FILE_BYTES = 16 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # UTF-16 without a mark shows itself by the zero half of each plain letter.
    even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
    if max(even, odd) > len(data[:200]) // 4:
        return ("utf-16-be",) if even > odd else ("utf-16-le",)
    return ("utf-8", "cp1252")


def tidy(text: str) -> str:
    """Text with plain line ends, and without byte-order marks or the end-of-file mark of DOS."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def decode(data: bytes) -> str:
    for encoding in _encodings(data):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return tidy(text)
    raise NotationError("this is not text in UTF-8, UTF-16 or Windows-1252")


def read_text(path: Path | str, most_bytes: int = MAX_FILE_BYTES) -> str:
    with located(str(path)):
        try:
            with Path(path).open("rb") as file:
                data = file.read(most_bytes + 1)
        except (OSError, ValueError) as error:
            raise HalmaError(f"cannot read it: {_cause(error)}") from None
        if len(data) > most_bytes:
            raise HalmaError(f"the file is larger than the limit of {most_bytes:,} bytes")
        return decode(data)


def is_file(text: str) -> bool:
    """Whether an argument names something on disk. Text that can be no path does not."""
    return os.path.exists(text)  # noqa: PTH110 - `Path.exists` raises for a name that is too long


@contextmanager
def replacing(path: Path | str) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe, such as /dev/stdout, must be written to and never replaced.
            with Path(path).open("wb") as file:
                yield file
            return
        target = Path(path).resolve()
        draft = target.with_name(f".halma-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HalmaError(f"{path}: cannot write it: {_cause(error)}") from None


def write_text(path: Path | str, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="replace"))


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
