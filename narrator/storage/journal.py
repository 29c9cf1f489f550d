"""The save: a header line, then one JSON line for each entry, on disk before it is announced.

Lines are only ever appended, so a crash can tear at most the last one, which was never announced.
"""

import contextlib
import io
import json
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from narrator.errors import UserError
from narrator.game.evening import Entry, Evening
from narrator.game.illegal import Illegal
from narrator.storage import entries

VERSION = 1
MAX_BYTES = 100_000_000
_MARK = b'{"narrator": "journal"'
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError, Illegal)


@dataclass
class Save:
    evening: Evening = field(default_factory=Evening)
    wake: str | None = None
    whole: int = 0  # bytes that hold whole entries
    torn: bool = False


def read(path: Path) -> Save:
    """Changes nothing. An empty file is a save with no game yet."""
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a file.")
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is not a narrator save: it is over {MAX_BYTES // 10**6} MB.")
        lines = path.read_bytes().splitlines(keepends=True)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if not lines or (len(lines) == 1 and _torn_header(lines[0])):
        return Save()
    save = Save(wake=_read_header(path, lines[0]), whole=len(lines[0]))
    for number, line in enumerate(lines[1:], start=2):
        try:
            if line.strip():
                save.evening.restore(entries.decode(json.loads(line)))
        except _DAMAGE:
            if number < len(lines) or (line.endswith(b"\n") and b"\0" not in line):
                raise UserError(f"{path} is damaged at line {number}. It was left as it is.") from None
            save.torn = True
        else:
            save.whole += len(line)
    try:
        _ = save.evening.game
    except _DAMAGE:
        raise UserError(f"{path} holds a move that the rules forbid. It was left as it is.") from None
    return save


def _torn_header(line: bytes) -> bool:
    """Nothing was announced before the first write ended, so its start is as good as an empty file."""
    return not line.endswith(b"\n") and line.startswith(_MARK)


def _read_header(path: Path, line: bytes) -> str | None:
    try:
        header = json.loads(line)
        ours, newer = header["narrator"] == "journal", header["version"] > VERSION
    except _DAMAGE:
        ours = newer = False
    if not ours:
        raise UserError(f"{path} is not a narrator save. It was left as it is.")
    if newer:
        raise UserError(
            f"{path} was saved by a newer narrator (format {header['version']}). Upgrade to open it."
        )
    return str(header["wake"]) if "wake" in header else None


class Journal:
    """A save held for writing, by one narrator at a time."""

    def __init__(self, path: Path, wake: str) -> None:
        self.path = path.resolve()
        self._created = not path.exists()
        if not self._created:
            read(path)  # refuse a stranger's file before leaving a lock beside it
        self._lock = FileLock(self.path.parent / f".{self.path.name}.lock", timeout=0, thread_local=False)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._file = io.FileIO(self.path, "a+")
        except Timeout:
            raise UserError(f"Another narrator is using {path}.") from None
        except OSError as error:
            self._lock.release()
            raise UserError(f"Cannot write {path}: {error.strerror}.") from error
        save = read(path)
        self.evening, self.torn, self.wake = save.evening, save.torn, save.wake
        self._size = save.whole
        self._owed = b""  # accepted, but not yet written
        if not save.whole:
            self._owed = _line({"narrator": "journal", "version": VERSION, "wake": wake})
            _sync_folder(self.path.parent)
        else:
            self._file.seek(save.whole - 1)
            self._owed = b"" if self._file.read(1) == b"\n" else b"\n"

    def add(self, *added: Entry, unsaved: bool = False) -> bool:
        """Records all the entries or none. Raises `Illegal`, or `OSError` if they cannot be written.

        With `unsaved`, entries that cannot be written are taken anyway, to go out with a later
        write. Returns whether everything is on disk.
        """
        evening, data = self.evening.copy(), self._owed
        for entry in added:
            start, was_over = evening.start, evening.game.phase == "over"
            evening.add(entry)
            stored = {**entries.encode(entry), "at": round(time.time())}
            if evening.game.phase == "over" or (was_over and evening.start == start):
                stored |= {"game": evening.start, "outcome": entries.outcome(evening.game)}
            data += _line(stored)
        try:
            self._write(data)
        except OSError:
            if not unsaved:
                raise
        else:
            data = b""
        self.evening, self._owed = evening, data
        return not data

    def _write(self, data: bytes) -> None:
        if os.fstat(self._file.fileno()).st_size != self._size:
            self._file.truncate(self._size)  # a torn line
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
            os.fsync(self._file.fileno())
        except OSError:
            self._file.truncate(self._size)
            raise
        self._size += len(data)

    def close(self) -> None:
        self._file.close()
        with contextlib.suppress(OSError):
            if self._created and not self._size:  # no game came of it
                self.path.unlink()
                Path(self._lock.lock_file).unlink()
        self._lock.release()


def _line(stored: object) -> bytes:
    return json.dumps(stored, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


def _sync_folder(folder: Path) -> None:
    """A new file's name survives a power cut only once its folder is synced. Windows cannot, nor need to."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
