"""Finding saves: those in the games folder, and those that `--save` put elsewhere."""

import contextlib
import hashlib
import json
import os
import time
from pathlib import Path

from narrator.storage import folders


def new_path() -> Path:
    return folders.saves() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.jsonl"


def remember(path: Path) -> None:
    """Leaves a pointer to a save kept elsewhere, so that the history and a bare `narrator` find it."""
    folder = folders.saves()
    if path.parent == folder.resolve() and path.suffix == ".jsonl":
        return
    with contextlib.suppress(OSError):  # the game itself is safe without it
        folder.mkdir(parents=True, exist_ok=True)
        pointer = folder / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.link"
        pointer.write_text(json.dumps({"version": 1, "path": str(path)}), "utf-8")


def known() -> list[Path]:
    """Every save that still exists, the one written last at the end."""
    folder = folders.saves()
    written: dict[str, int] = {}
    for entry in os.scandir(folder) if folder.is_dir() else ():
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            if entry.name.endswith(".jsonl"):
                written[entry.path] = entry.stat().st_mtime_ns
            elif entry.name.endswith(".link"):
                path = json.loads(Path(entry).read_bytes())["path"]
                written[path] = Path(path).stat().st_mtime_ns
    return [Path(path) for path in sorted(written, key=written.__getitem__)]
