import errno
import os
from pathlib import Path

import pytest

from narrator.errors import UserError
from narrator.game.evening import Deal
from narrator.game.machine import MOVES
from narrator.game.moves import Dawn, Quest, StartNight, Vote
from narrator.game.table import Table
from narrator.storage import journal
from narrator.storage.journal import Journal
from tests.hosting import SEVEN, Sitting

ENTRIES = (
    Deal(Table(("Zoë", "小明", "C", "D", "E")), 2),
    StartNight(),
    Dawn(),
    Vote(True, 4),
    Quest(False, 1),
)


@pytest.fixture
def save(tmp_path):
    kept = Journal(tmp_path / "save", "narrator")
    for entry in ENTRIES:
        kept.add(entry)
    kept.close()
    return kept.path


def test_a_save_cut_anywhere_keeps_every_whole_entry_and_can_go_on(save):
    data = save.read_bytes()
    for size in range(data.index(b", "), len(data)):
        save.write_bytes(data[:size])
        whole = max(0, data[: size + 1].count(b"\n") - 1)
        kept = Journal(save, "narrator")
        assert kept.evening.done == list(ENTRIES[:whole])
        kept.add(*ENTRIES[whole:])
        kept.close()
        assert journal.read(save).evening.done == list(ENTRIES)


@pytest.mark.parametrize("tail", [b"\0" * 300, b'{"do": "Vo\0\0\0\0\0\0\n', b'{"do": "Vote", "appr'])
def test_what_a_power_cut_leaves_at_the_end_is_dropped(save, tail):
    save.write_bytes(save.read_bytes() + tail)
    table = Sitting(f"--save '{save}'")
    assert "cut short" in table.said
    table.type("team rejected")
    assert journal.read(save).evening.game.rejections == 1


def test_a_save_opens_after_an_editor_has_been_at_it(save):
    save.write_bytes(b"\xef\xbb\xbf" + save.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert journal.read(save).evening.done == list(ENTRIES)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"shopping list\n", "not a narrator save"),
        (lambda data: b"{", "not a narrator save"),
        (lambda data: b'{"version": 1}\n', "not a narrator save"),
        (lambda data: bytes(range(256)), "not a narrator save"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), "newer narrator"),
        (lambda data: data.replace(b'"Dawn"', b"Dawn"), "damaged at line 4"),
        (lambda data: data.replace(b'"approvals": 4', b'"approvals": 1'), "the rules forbid"),
        (lambda data: data.replace(b'"first_leader": 2', b'"first_leader": 9'), "the rules forbid"),
    ],
)
def test_a_file_that_cannot_be_resumed_is_never_touched(save, spoil, cause):
    save.write_bytes(spoilt := spoil(save.read_bytes()))
    with pytest.raises(UserError, match=cause):
        Journal(save, "narrator")
    assert save.read_bytes() == spoilt


def test_two_narrators_never_hold_one_save(save):
    first = Journal(save, "narrator")
    with pytest.raises(UserError, match="Another narrator"):
        Journal(save.parent / "." / save.name, "narrator")
    first.close()
    Journal(save, "narrator").close()


def test_a_full_disk_records_nothing_unless_the_table_plays_on(save, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    table = Sitting(f"--save '{save}'")
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        assert "can't save" in table.type("team rejected")
        assert table.game.rejections == 0
        assert table.type("yes", "team rejected").endswith("Not saved yet.")
        assert journal.read(save).evening.game.rejections == 0
    assert table.type("team rejected").endswith("Everything is saved again.")
    assert journal.read(save).evening.game.rejections == 3


def test_a_bare_start_offers_the_unfinished_game_unless_it_is_in_use():
    first = Sitting(SEVEN)
    first.type("start the night", "team rejected")
    second = Sitting("")
    assert "can't open" in second.type("yes")
    first.close()
    third = Sitting("")
    third.type("yes")
    assert third.game == first.game


def test_a_save_in_format_1_opens_whole():
    """The file stands for what users have stored. It is never rewritten."""
    evening = journal.read(Path(__file__).with_name("format_1.jsonl")).evening
    first, second = (evening.playthrough(start).game for start in evening.starts())
    assert {type(step).__name__ for step in evening.done} == {*MOVES, "Deal", "Amend"}
    assert first.table.names[:2] == ("Jamal", "Zoë")
    assert [(quest.quest, quest.fails) for quest in first.quests[:3]] == [(2, 2), (1, 1), (3, 0)]
    assert (first.lady_holders, first.loyalty, first.revealer) == ((1, 5), (True, False), 8)
    assert (first.reason, first.cast, second.reason) == ("merlin_assassinated", ((5, "merlin"),), "abandoned")
