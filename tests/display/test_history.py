"""`narrator history` on real saves."""

import contextlib
import json
import random
import subprocess
import sys
from itertools import count

import pytest

from narrator import cli
from narrator.display.past import story
from narrator.game.evening import Amend, Deal, Redo, Undo
from narrator.game.illegal import Illegal
from narrator.game.machine import MOVES
from narrator.game.modules import Claim, Lady, Loyalty, Recruit, Reveal, Skip, UseExcalibur
from narrator.game.moves import (
    Assassination,
    Cast,
    Dawn,
    GiveExcalibur,
    PickQuest,
    Quest,
    StartNight,
    Team,
    Vote,
)
from narrator.game.repairs import Abandon, Rename, SetLeader, SetRejections, SetScore, SwapSeats
from narrator.game.table import Table
from narrator.storage import folders, history, saves
from narrator.storage.journal import Journal
from tests.display.scenes import EVERYTHING, SEVEN
from tests.display.tools import NARRATOR

FIVE = Table(("Alice", "Ben", "Carol", "Dan", "Emma"))
WON, LOST = (Vote(True), Quest(True)), (Vote(True), Quest(False))
_files = count()


def dealt(table=FIVE):
    return Deal(table, 1), StartNight(), Dawn()


def evil_wins(table=FIVE):
    return *dealt(table), *LOST * 3


def good_wins(table=FIVE):
    return *dealt(table), *WON * 3, Assassination(2, False)


def save(*entries, path=None):
    journal = Journal(path or folders.saves() / f"{next(_files):05}.jsonl", "narrator")
    journal.add(*entries)
    journal.close()
    return journal.path


@pytest.fixture
def ask(capsys, monkeypatch):
    def ask(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["narrator", "history", *map(str, arguments)])
        assert cli.main() == status
        out, ask.errors = capsys.readouterr()
        return json.loads(out) if "--json" in arguments else out

    return ask


def test_no_games_yet(ask):
    assert "No games yet" in ask()
    assert ask("--json")["games"] == []
    assert "No game" in ask("wins") and "No finished game" in ask("players")
    ask("last", status=2)


def test_finished_abandoned_and_unfinished_games(ask, tmp_path):
    save(*evil_wins(), *dealt(), *WON, Abandon(), *good_wins(SEVEN), Deal(SEVEN, 1))
    saves.remember(save(*dealt(), *WON, *LOST, path=tmp_path / "elsewhere.save"))
    listed = [(game["status"], game["winner"], game["results"]) for game in ask("--json")["games"]]
    assert listed == [
        ("finished", "evil", [False] * 3),
        ("abandoned", None, [True]),
        ("finished", "good", [True] * 3),
        ("unfinished", None, [True, False]),
    ]
    lines = ask().splitlines()
    assert "✗✗✗     Evil wins: Three quests failed  Alice, Ben" in lines[1]
    assert "Abandoned" in lines[2] and "Unfinished" in lines[4]


def test_wins_by_side_size_and_role_set(ask):
    save(*evil_wins(), *good_wins(), *good_wins(SEVEN), *dealt(), Abandon())
    wins = ask("wins", "--json")
    assert (wins["games"], wins["good"], wins["evil"]) == (3, 2, 1)
    assert wins["by_size"] == [
        {"players": 5, "games": 2, "good": 1, "evil": 1},
        {"players": 7, "games": 1, "good": 1, "evil": 0},
    ]
    assert "1      1 (100%)   0 (0%)     Merlin, Percival, Morgana, Oberon" in ask("wins")


def test_a_record_follows_the_person_and_their_last_side(ask):
    switching = Table(("ALICE", "Ben", "", "Dan", "Emma")).choosing(["lancelot_variant_1"])
    recruiting = FIVE.choosing(["untrustworthy_servant"])
    save(
        *(*dealt(switching), *LOST * 2, Loyalty((True,)), *LOST, Cast(((1, "good_lancelot"),))),
        *(*dealt(recruiting), *WON * 3, Recruit(1, True), Assassination(2, False)),
        Cast(((1, "untrustworthy_servant"),)),
        *(*good_wins(), Cast(((4, "assassin"), (5, "evil"))), SwapSeats((1, 4))),
    )
    records = {record["name"]: record for record in ask("players", "--json")["players"]}
    assert set(records) == set(FIVE.names)
    assert records["Alice"] == {
        "name": "Alice",
        "games": 3,
        "played": {"good": 1, "evil": 2},
        "won": {"good": 1, "evil": 1},
        "roles": {"good_lancelot": 1, "untrustworthy_servant": 1},
    }
    assert (records["Dan"]["played"], records["Dan"]["roles"]) == ({"good": 0, "evil": 1}, {"assassin": 1})


@pytest.mark.parametrize("seed", range(30))
def test_the_quick_scan_agrees_with_a_full_replay(seed):
    chance, journal = random.Random(seed), Journal(folders.saves() / "evening.jsonl", "narrator")
    choices = [*WON * 4, *LOST * 4, *[Undo()] * 5, Redo(), Redo(), Dawn(), Dawn(), Assassination(1, True)]
    choices += [
        SetScore(1, 2),
        Amend(3, Quest(True)),
        Cast(((1, "merlin"),)),
        Rename(1, '", "game": 0, "outcome": '),
    ]
    for _ in range(chance.randrange(20, 200)):
        phase = journal.evening.game.phase
        due = {"setup": Deal(FIVE, 1), "over": Deal(FIVE, 2), "deal": StartNight()}.get(phase)
        with contextlib.suppress(Illegal):
            journal.add(
                due if due and (phase == "setup" or chance.random() < 0.5) else chance.choice(choices)
            )
    journal.close()
    played = [journal.evening.playthrough(start) for start in journal.evening.starts()]
    played = [each for each in played if each.game.begun or each.game.reason]
    games, problems = history.past_games()
    assert not problems
    assert [(game.results, game.winner, game.names) for game in games] == [
        (each.game.results, each.game.winner, list(each.game.table.names)) for each in played
    ]
    assert [history.replay(game) for game in games] == played


def test_a_game_move_by_move(ask):
    save(*dealt(), Team((1, 2)), Vote(False, 2, (3, 4, 5)), Vote(True), Quest(True), Undo(), Quest(False, 2))
    assert ask("#1").splitlines()[-6:] == [
        "Quest 1: Alice proposes Alice and Ben.",
        "Alice's team is rejected, 2–3. Against: Carol, Dan and Emma.",
        "Ben's team is approved.",
        "Quest 1 fails, 2 Fails. Good 0, Evil 1.",
        "",
        "Unfinished",
    ]
    for wrong in ("0", "2", "one", "9" * 5000):
        ask(wrong, status=2)
        assert "from 1 to 1" in ask.errors


def test_every_kind_of_move_is_told():
    moves = (
        *(SetLeader(2), SetRejections(1), Rename(1, "Al"), SwapSeats((1, 2)), Team((1, 2, 3), 1, 2)),
        *(GiveExcalibur(3), Vote(True), UseExcalibur(0), UseExcalibur(2), Quest(False), PickQuest(2), *LOST),
        *(Reveal(4), Lady(5), Claim("good"), Loyalty((False,)), Team((1, 2, 3, 4), 3), *WON, Skip()),
        *(SetScore(3, 2), Recruit(3, False), Assassination(1, partner=2), Abandon(), Cast(((1, "good"),))),
    )
    save(*dealt(EVERYTHING), *moves)
    played = history.replay(history.past_games()[0][0])
    assert {type(move).__name__ for move in played.moves} == set(MOVES)
    told = story.moves(played)
    assert "Skipped: the Lady of the Lake." in told
    assert not [line for line in told if "None" in line or "(1" in line or not line.endswith(".")]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"\x89PNG" + data,
        lambda data: b"not a save\n" * 10_000,
        lambda data: data.replace(b'"version": 1', b'"version": 12'),
        lambda data: data.replace(b'{"do": "Vote"', b"\0\0\0", 1),
        lambda data: data.replace(b'"results": [', b'"results": '),
        lambda data: data.replace(b'"winner": "good"', b'"winner": 7'),
        lambda data: data.replace(b'"cast": []', b'"cast": [[1, 2]]'),
        lambda data: data + b"junk\n",
    ],
)
def test_one_damaged_save_does_not_hide_the_others(ask, damage):
    save(*evil_wins())
    hurt = save(*good_wins())
    save(*evil_wins(SEVEN))
    hurt.write_bytes(damage(hurt.read_bytes()))
    assert ask().count("Evil wins") == 2
    assert hurt.name in ask.errors and len(ask.errors.splitlines()) == 1
    assert ask("wins", "--json")["evil"] == 2


@pytest.mark.parametrize(
    "change",
    [lambda data: data + b'{"do": "Ca', bytes.rstrip, lambda data: data.replace(b"\n", b"\r\n") + b"\r\n"],
)
def test_a_torn_write_or_other_line_ends_are_no_damage(ask, change):
    path = save(*good_wins())
    path.write_bytes(change(path.read_bytes()))
    (path.parent / "empty.jsonl").touch()
    assert ask("1").splitlines()[-1] == "Good wins: Merlin survived"
    assert not ask.errors


def test_export_as_json_and_as_one_page(ask, tmp_path, browser):
    hostile = "<script>alert(1)</script>\x1b[2J"
    save(*good_wins(Table((hostile, *FIVE.names[1:]))))
    assert "\x1b" not in ask() + ask("1") + ask("players")

    ask("last", "--export", tmp_path / "game.JSON")
    exported = json.loads((tmp_path / "game.JSON").read_bytes())
    assert exported == ask(1, "--json")
    assert (exported["version"], exported["moves"][-1]["target"]) == (1, 2)

    subprocess.run([*NARRATOR, "history", "--export", tmp_path / "game.html"], check=True)
    page, loaded = browser.new_page(), []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto((tmp_path / "game.html").as_uri())
    assert loaded == [page.url] and page.locator("script").count() == 0
    assert page.inner_text("h1") == "Good wins Merlin survived"
    assert page.locator(".name").first.text_content() == hostile
    assert page.locator(".moves li").count() == 10


def test_an_export_never_overwrites(ask, tmp_path):
    kept = save(*good_wins(), path=tmp_path / "save.json")
    saves.remember(kept)
    before = kept.read_bytes()
    for path, cause in (
        (kept, "exists"),
        (tmp_path / "no" / "a.html", "No such"),
        (tmp_path / "a.txt", ".html"),
    ):
        ask(1, "--export", path, status=2)
        assert cause in ask.errors
    assert kept.read_bytes() == before
