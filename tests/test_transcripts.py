"""Stored evenings, so that a change of wording is a diff to review.

In `tests/transcripts/`, `$` starts the narrator, `>` is typed, `~` is spoken, `?` is spoken but heard
with doubt, `&` is spoken by a second person at once, and `!` is something that happens. Indented
lines are what the narrator says. Set NARRATOR_REWRITE=1 to write them afresh.
"""

import errno
import os
import re
from pathlib import Path

import pytest

from narrator import locales
from tests.hosting import Sitting

TRANSCRIPTS = sorted((Path(__file__).parent / "transcripts").glob("*.txt"))


def no_space(descriptor):
    raise OSError(errno.ENOSPC, "No space left on device")


def happen(table, event, monkeypatch):
    host = table.host
    match event.split():
        case [seconds, "seconds", "pass"]:
            table.finish()
            table.wait(int(seconds))
        case ["the", "night", "ends"]:
            table.finish()
        case ["the", "speaker", "vanishes"]:
            host.audible = False
            table.finish(whole=False)
        case ["the", "speaker", "returns"]:
            host.audible = True
            table.wait(1)
        case ["the", "lid", "is", "shut", "and", "opened"]:
            table.reply = host.awake(host.now)
        case ["the", "disk", "fills", "up"]:
            monkeypatch.setattr(os, "fsync", no_space)
        case ["space", "is", "freed"]:
            monkeypatch.undo()
        case ["the", "power", "fails", "during", "a", "write"]:
            with table.keeper.journal.path.open("ab") as save:
                save.write(b'{"do": "Vo')
        case _:
            raise AssertionError(event)


def perform(script, monkeypatch):
    table = None
    for line in script.splitlines():
        mark, words = line[:1], line[2:]
        if mark == " ":
            continue
        yield line
        if mark in "#":
            continue
        if table:
            table.reply = None
        if mark == "$":
            if table:
                table.close()
            table = Sitting(words.removeprefix("narrator"), audible=True)
        elif mark == ">":
            table.type(words)
        elif mark == "!":
            happen(table, words, monkeypatch)
        else:
            table.call(words, after=1 if mark == "&" else 20, doubtful=mark == "?")
        spoken = (
            "".join(cue.text + ("\n" if cue.pause else " ") for cue in table.reply.cues)
            if table.reply
            else ""
        )
        yield from (f"  {passage.strip()}" for passage in spoken.splitlines())
    table.close()


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_the_evening_goes_as_stored(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = path.read_text("utf-8")
    with pytest.MonkeyPatch.context() as disk:
        performed = "\n".join(perform(stored, disk)) + "\n"
    if os.environ.get("NARRATOR_REWRITE"):
        path.write_text(stored := performed, "utf-8")
    assert performed == stored


def templates(key, value):
    if isinstance(value, str):
        yield key, value
    else:
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from templates(f"{key}.{name}", inner)


def test_the_transcripts_show_every_line():
    said = " ".join(" ".join(re.findall("^  (.*)", path.read_text("utf-8"), re.M)) for path in TRANSCRIPTS)
    parts_of_lines = ("words", "counted", "names", "what")
    said_by_the_loop = ("listening", "screen")
    tested_elsewhere = {
        "unknown_word",
        "nearest",
        "unknown_extra",
        "two_lancelot_variants",
        "resume_failed",
        "name_unusable",
        "line_too_long",
    }
    unsaid = [
        key
        for section, lines in locales.load("lines").items()
        if section not in parts_of_lines + said_by_the_loop
        for key, line in templates(section, lines)
        if key.split(".")[-1] not in tested_elsewhere
        and not re.search(
            "[^.?!]+?".join(map(re.escape, re.split("{.*?}", line.replace(" |", "")))), said, re.I
        )
    ]
    assert not unsaid, " ".join(unsaid)
