"""Where things are kept."""

import os
from pathlib import Path

import platformdirs


def _chosen(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None


def home() -> Path:
    return _chosen("NARRATOR_HOME") or platformdirs.user_data_path("narrator", appauthor=False)


def saves() -> Path:
    return home() / "games"


def cache() -> Path:
    chosen = _chosen("NARRATOR_HOME")
    return chosen / "cache" if chosen else platformdirs.user_cache_path("narrator", appauthor=False)


def models() -> Path:
    checkout = Path(__file__).parents[2] / "voice_models"
    installed = platformdirs.user_data_path("narrator", appauthor=False) / "voice_models"
    return _chosen("NARRATOR_MODELS") or (checkout if checkout.is_dir() else installed)
