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
    written = {}
    for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208 (twice as fast as iterdir)
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            if name.endswith((".jsonl", ".link")):
                path = folder / name
                path = Path(json.loads(path.read_bytes())["path"]) if name.endswith(".link") else path
                written[path] = path.stat().st_mtime_ns
    return sorted(written, key=written.__getitem__)
