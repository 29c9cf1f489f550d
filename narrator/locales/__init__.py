"""All that is said, shown and understood, as data. A language is a folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGE = "en"


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / LANGUAGE / f"{name}.toml").read_text("utf-8"))
