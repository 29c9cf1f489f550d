"""The listeners' automaton holds what can be said, and all of it is understood."""

import random
import re
from typing import get_args

import pytest
from positions import at

from narrator.dialogue.language import examples, understand, word_graph
from narrator.dialogue.language.grammar import GRAMMAR, conditions
from narrator.dialogue.language.graph import WordGraph, _Pruner
from narrator.dialogue.language.templates import SPOKEN
from narrator.game.rules import Rules
from narrator.game.state import Phase
from narrator.locales import load

POSITIONS = {
    **{phase: at(phase) for phase in get_args(Phase)},
    **{
        f"{phase}+modules": at(phase, extras=["excalibur", "targeting"])
        for phase in ("proposal", "vote", "quest")
    },
    "seats": at("proposal", [""] * 10),
    "face_up": at("loyalty", extras=["lancelot_variant_2"], results=""),
    "speaking": at("vote", rules=Rules(speaking_round="leader-first"), question="speaking"),
    **{
        question: at("setup", question=question)
        for question in ("yes_no", "count", "names", "roles", "rules")
    },
    **{question: at("proposal", question=question) for question in ("leader", "direction")},
    "fails": at("quest", results="SFS", question="fails"),
    "which_way": at("vote", question="which_way", so_far=(5,)),
    "which_quest": at("proposal", extras=["targeting"], question="which_quest"),
    "rest_of_team": at("proposal", question="rest_of_team", so_far=(1, 2)),
    "found": at("assassination", question="found"),
    "servant_found": at("recruitment", question="found"),
}
PLAIN_CALLOUTS = {
    "deal": "start the night",
    "proposal": """the team is alice ben and carol|i choose ben carol and emma|i propose ben carol and emma
        |the team is seats one three and five|one three five|whose turn is leader|who is the leader
        |who's the next leader|what's the score|which quest is this
        |how many go on this quest|how many rejections|the leader is ben
        |how many fails does this quest need|how many evil players are there|undo|undo that|redo""",
    "vote": """four approve three reject|three reject four approve|four yes three no|five approve|two reject
        |team approved|the team is rejected|everyone approves|everyone rejects|ben and emma rejected""",
    "quest": """no fails|one fail|two fails|three successes|two successes one fail
        |the quest succeeded|the quest failed""",
    "assassination": "the assassin picks emma|merlin found|merlin survived",
    "lady": "the lady checks ben",
    "over": "new game",
}


def holds(graph, sentence):
    state = graph.start
    for word in re.findall(r"[a-z']+", sentence.lower()):
        state = graph.after(state).get(word)
        if state is None:
            return False
    return graph.ends(state)


def sentences(graph, count):
    chance = random.Random(1)
    for _ in range(count):
        state, words = graph.start, []
        while graph.after(state) and not (graph.ends(state) and chance.random() < 0.7):
            words.append(chance.choice(list(graph.after(state))))
            state = graph.after(state)[words[-1]]
        assert graph.ends(state), "a dead end"
        yield words


@pytest.mark.parametrize("phase", PLAIN_CALLOUTS)
def test_the_plain_callouts_are_heard_and_understood(phase):
    for sentence in PLAIN_CALLOUTS[phase].split("|"):
        assert holds(word_graph(at(phase), plain=True), sentence), sentence
        assert understand(sentence, at(phase)).meaning, sentence


@pytest.mark.parametrize("name", POSITIONS)
def test_plain_sentences_are_in_the_full_graph_and_parse_back(name):
    position = POSITIONS[name]
    for words in sentences(word_graph(position, plain=True), 200):
        assert holds(word_graph(position), " ".join(words))
        problem = understand(" ".join(words), position).problem
        assert not problem or problem.reason != "not_understood", words


@pytest.mark.parametrize("name", POSITIONS)
def test_each_spoken_sentence_means_its_own_kind_or_nothing(name):
    position = POSITIONS[name]
    holding = conditions(position)
    pruner = _Pruner(SPOKEN, holding, [(name.lower(),) for name in position.game.table.names if name])
    strays = {}
    for callout in GRAMMAR.callouts:
        if callout.expected(holding) and callout.is_answer == bool(position.question):
            spoken = pruner.prune(callout.say)
            for words in sentences(WordGraph(spoken, frozenset()), 25) if spoken else ():
                reading = understand(" ".join(words), position)
                # "Actually, ..." before there is anything to fix is the report itself.
                if reading.action == "record" and callout.kind not in (type(reading.meaning).__name__, "Fix"):
                    strays[" ".join(words)] = reading.meaning
    assert not strays


def vocabulary(graph):
    states, words = [graph.start], set()
    for state in states:
        words.update(graph.after(state))
        states += range(len(states), max(graph.after(state).values(), default=0) + 1)
    return words


@pytest.mark.parametrize("name", ["vote", "setup", "rest_of_team"])
def test_every_word_can_be_spoken(name):
    assert all(re.fullmatch(r"[a-z']+", word) for word in vocabulary(word_graph(POSITIONS[name])))


def test_impossible_reports_and_talk_can_be_heard():
    for phase, sentence in [("vote", "six approve three reject"), ("quest", "what if it fails")]:
        assert holds(word_graph(at(phase), plain=True), sentence)
        assert understand(sentence, at(phase)).action != "record"


@pytest.mark.parametrize("phase", ["proposal", "vote", "quest", "assassination"])
def test_a_table_without_a_module_never_hears_of_it(phase):
    words = vocabulary(word_graph(at(phase)))
    assert words.isdisjoint({"lady", "lake", "excalibur", "lancelot", "revealer", "lovers", "blank"})


def test_the_wide_graph_holds_rarer_reports():
    assert not holds(word_graph(at("vote")), "the ayes have it")
    assert holds(word_graph(at("vote"), wide=True), "the ayes have it")


def test_answers_alone():
    graph = word_graph(POSITIONS["fails"], answers=True)
    assert holds(graph, "two") and not holds(graph, "undo")
    assert not word_graph(at("quest"), answers=True).after(graph.start)


def test_names_become_plain_words():
    graph = word_graph(at("proposal", ["José", "O'Brien", "Mary Jane", "小明", "Sam 2"]))
    assert graph.names == {"jose", "obrien", "mary", "jane", "xiao", "ming", "sam", "two"}


@pytest.mark.parametrize("name", POSITIONS)
def test_spoken_help_suggests_what_can_be_heard(name):
    suggested = examples(POSITIONS[name])
    assert 2 <= len(suggested) <= 4
    assert not [sentence for sentence in suggested if not holds(word_graph(POSITIONS[name]), sentence)]


def test_the_page_of_callouts_is_true():
    for rows in load("callouts_help")["page"]["sections"].values():
        for row in rows:
            position = at(row["phase"], extras=row.get("extras", ()))
            for sentence in row["say"]:
                reading = understand(sentence, position)
                assert type(reading.meaning or reading.problem.meaning).__name__ == row["kind"], sentence
                assert row.get("typed") or holds(word_graph(position), sentence), sentence
