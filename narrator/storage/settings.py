"""The TOML files that people edit: house rules and preferences.

Both are flat tables read into a dataclass, whose fields say what is allowed. Case, spaces,
hyphens and underscores in a name or a choice make no difference; a misspelling is an error.
"""

import difflib
import math
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import Field, asdict, fields, replace
from pathlib import Path
from typing import Any, get_args

import tomli_w

from narrator.errors import UserError
from narrator.game.rules import PRESETS, Rules
from narrator.preferences import Preferences
from narrator.storage import folders, models

VERSION = 1
MAX_BYTES = 65_536
MAX_TEXT = 200
_WORD_PROCESSED = str.maketrans("\xa0\u3000“”＝", '  ""=')
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.casefold())


def _choose(text: str, choices: Iterable[str], what: str) -> str:
    known = {_plain(choice): choice for choice in choices}
    if _plain(text) in known:
        return known[_plain(text)]
    near = difflib.get_close_matches(_plain(text), known, n=1)
    hint = f"Did you mean {known[near[0]]}?" if near else f"Choose from {', '.join(known.values())}."
    raise UserError(f"{text!r} is not {what}. {hint}")


def _value(setting: Field[Any], given: object) -> object:
    text = str(given).strip()
    if setting.type is bool:
        return _SWITCH[_choose(text, _SWITCH, f"a value for {setting.name}")]
    if choices := get_args(setting.type):
        return _choose("off" if given is False else text, choices, f"a value for {setting.name}")
    if setting.name == "voice" and text:
        return _choose(text, [*models.VOICES, "system"], "a voice")
    if setting.type is str:
        if not isinstance(given, str) or len(text) > MAX_TEXT or not text.isprintable():
            raise UserError(f"{setting.name} must be plain text of up to {MAX_TEXT} characters.")
        return text
    low, high = setting.metadata["range"]
    try:
        number = float(text.replace(",", ".") if setting.type is float else text)
    except ValueError:
        number = math.nan
    if not low <= number <= high or (setting.type is int and not number.is_integer()):
        kind = "a whole number" if setting.type is int else "a number"
        raise UserError(f"{setting.name} must be {kind} from {low:g} to {high:g}, not {text!r}.")
    return int(number) if setting.type is int else number


def changed[S: (Rules, Preferences)](settings: S, name: str, given: object) -> S:
    """`settings` with one value as a person wrote it."""
    known = {setting.name: setting for setting in fields(settings)}
    setting = known[_choose(name, known, "a setting")]
    change: dict[str, Any] = {setting.name: _value(setting, given)}
    settings = replace(settings, **change)
    if isinstance(settings, Preferences) and not re.fullmatch(
        r"[^\W\d_]+([ '-][^\W\d_]+){0,2}", settings.wake
    ):
        raise UserError(f"The wake word must be one to three words of letters, not {settings.wake!r}.")
    return settings


def _read[S: (Rules, Preferences)](path: Path, settings: S, presets: dict[str, S]) -> S:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UserError(f"{path} is over the limit of {MAX_BYTES // 1024} KB.")
        text = "\n".join(data.decode("utf-8-sig").translate(_WORD_PROCESSED).splitlines())
        stored = tomllib.loads(text)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(
            f'{path}: {error}.\nWrite each line as name = true, name = 30 or name = "word".'
        ) from None
    seen: set[str] = set()
    # The preset comes first wherever it is written, so that the other lines change it.
    for name in sorted(stored, key=lambda name: _plain(name) != "preset"):
        try:
            if _plain(name) in seen:
                raise UserError(f"{name} is set twice.")
            seen.add(_plain(name))
            if _plain(name) == "version":
                if str(stored[name]) != str(VERSION):
                    raise UserError(f"This narrator reads version {VERSION}, not {stored[name]!r}.")
            elif _plain(name) == "preset" and presets:
                settings = presets[_choose(str(stored[name]), presets, "a preset")]
            elif isinstance(stored[name], dict):
                raise UserError(f"Settings stand alone, with no [{name}] heading.")
            else:
                settings = changed(settings, name, stored[name])
        except UserError as error:
            key = re.search(rf"^[ \t\[\"']*{re.escape(name)}[\"']?\s*[=\].]", text, re.MULTILINE)
            line = text.count("\n", 0, key.start() if key else 0) + 1
            raise UserError(f"{path}, line {line}: {error}") from None
    return settings


def read_rules(name: str) -> Rules:
    """A preset, or a TOML file."""
    path = Path(name).expanduser()
    if path.suffix or len(path.parts) > 1 or (name not in PRESETS and path.is_file()):
        return _read(path, Rules(), PRESETS)
    return PRESETS[_choose(name, PRESETS, "a rules preset or a file")]


def preferences_path() -> Path:
    return folders.home() / "settings.toml"


def read_preferences() -> Preferences:
    path = preferences_path()
    return _read(path, Preferences(), {}) if path.exists() else Preferences()


def remember_change(before: Preferences, after: Preferences) -> None:
    """Stores only what differs, so that one run's flags and a first game's teaching stay out of the file."""
    change = {name: value for name, value in asdict(after).items() if value != getattr(before, name)}
    if change.get("style") != "teaching":
        with suppress(OSError, UserError):  # it still holds for tonight
            write_preferences(replace(read_preferences(), **change))


def write_preferences(preferences: Preferences) -> None:
    """Raises `OSError`, and then leaves the old file whole."""
    path, usual = preferences_path(), asdict(Preferences())
    chosen = {name: value for name, value in asdict(preferences).items() if value != usual[name]}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    draft.write_text(tomli_w.dumps({"version": VERSION, **chosen}), "utf-8")
    draft.replace(path)
