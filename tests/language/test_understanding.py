"""Typed lines mean what their labels say, and nothing else records."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelled import FILES, lines, misread
from positions import NAMES, at

from narrator.dialogue.language import understand
from narrator.dialogue.language.grammar import GRAMMAR
from narrator.game.moves import Quest, Team, Vote

seeded = settings(derandomize=True, deadline=None, max_examples=400, database=None)
PHASES = ["setup", "deal", "night", "proposal", "vote", "quest", "lady", "loyalty", "assassination", "over"]
POSITIONS = [at(phase) for phase in PHASES]
LABELLED = [line for path in FILES for line in lines(path)]
REPORTS = [line for line in LABELLED if line[2].startswith(("Team(", "Vote(", "Quest(", "Assassination("))]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_labelled_lines(path):
    assert not {line[1]: reading for line in lines(path) if (reading := misread(*line))}


@pytest.mark.parametrize(
    "form",
    ["what if {}", "I hope {}", "don't say {}", "last game {}", "I bet {}", "{}, I wish", "{}?", "maybe {}"],
)
def test_no_report_survives_being_doubted(form):
    doubted = [(position, form.format(words)) for position, words, _ in REPORTS if "can " not in words]
    assert not [words for position, words in doubted if understand(words, position).action == "record"]


@pytest.mark.parametrize(
    "retyped",
    [
        str.upper,
        lambda text: f"  {text.replace(' ', '  ')}. ",
        lambda text: text.replace("'", "’"),
        "um, {}".format,
    ],
)
def test_the_way_of_typing_makes_no_difference(retyped):
    assert not [words for position, words, label in REPORTS if misread(position, retyped(words), label)]


@pytest.mark.parametrize("players", range(5, 11))
def test_a_tally_is_recorded_only_if_it_adds_up(players):
    position = at("vote", players)
    for yes in range(1, 11):
        for no in range(1, 11):
            for words in (f"{yes} approve, {no} reject", f"{no} no {yes} yes"):
                reading = understand(words, position)
                if yes + no == players:
                    assert reading.meaning == Vote(yes > no, yes)
                else:
                    assert (reading.problem.reason, reading.problem.details) == (
                        "vote_total",
                        {"players": players},
                    )


@pytest.mark.parametrize("players", range(5, 11))
@pytest.mark.parametrize("results", ["", "S", "SF", "SFS", "SFSF"])
def test_cards_are_recorded_only_if_all_are_read(players, results):
    position = at("quest", players, results=results)
    size, needed = position.game.team_size, position.game.fails_needed
    for cards in range(2, 7):
        for fails in range(cards + 1):
            read = ["success"] * (cards - fails) + ["fail"] * fails
            for words in (
                " ".join(read),
                ", ".join(reversed(read)),
                f"{cards - fails} successes, {fails} fails",
            ):
                expected = Quest(fails < needed, fails) if cards == size else None
                assert understand(words, position).meaning == expected, words


@pytest.mark.parametrize("players", [5, 8])
def test_a_team_is_recorded_only_at_its_size(players):
    position = at("proposal", players)
    for size in range(2, 6):
        for seats in combinations(range(1, players + 1), size):
            expected = Team(seats) if size == position.game.team_size else None
            names = [NAMES[seat - 1] for seat in seats]
            for words in (" ".join(map(str, seats)), f"I choose {', '.join(names[:-1])} and {names[-1]}"):
                assert understand(words, position).meaning == expected, words


def test_a_problem_carries_what_the_host_needs():
    assert understand("five to two", at("vote")).problem.details == {"more": 5, "fewer": 2}
    assert understand("the team is Ben and Carol", at("proposal")).problem.meaning == Team((2, 3))
    assert understand("I pick Ben, Carol and Zoë", at("proposal")).problem.details == {"word": "Zoë"}
    assert understand("two fails", at("assassination")).problem.meaning == Quest(False, 2)


def test_a_line_past_the_limit_is_refused():
    assert understand("two fails" + " " * 1000, at("quest")).problem.reason == "not_understood"
    assert understand("um " * 60 + "two fails", at("quest")).problem.reason == "not_understood"


@seeded
@given(st.text(max_size=80), st.sampled_from(POSITIONS[1:]))
def test_junk_never_records(text, position):
    assert understand(f"zq{text}zq xj", position).action != "record"


@seeded
@given(st.lists(st.sampled_from(sorted(GRAMMAR.vocabulary)), max_size=12), st.sampled_from(POSITIONS))
def test_any_string_of_its_own_words_gets_a_meaning_or_a_reason(words, position):
    reading = understand(" ".join(words), position)
    assert (reading.meaning is None) != (reading.problem is None)


def test_threads_get_the_same_readings():
    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(lambda line: misread(*line), LABELLED))
