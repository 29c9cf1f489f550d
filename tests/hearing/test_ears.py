"""Real models on synthetic speech."""

import shutil

import numpy as np
import pytest

from narrator.hearing.block import BLOCK, RATE, Block
from narrator.hearing.ears import Ears
from narrator.hearing.recording import cut
from narrator.hearing.tape import Tape
from narrator.storage import models
from tests.hearing.sounds import acts, ears, hear, position, sound, speech

TWO_FAILS = ("record", {"succeeded": False, "fails": 2})
FIVE_TO_TWO = ("record", {"approved": True, "approvals": 5})


def records(decisions):
    return [act for act in acts(decisions) if act[0] == "record"]


@pytest.mark.parametrize(
    ("phase", "parts", "act"),
    [
        ("deal", ["Narrator, start the night."], ("record", {"start_night": True})),
        ("proposal", ["Narrator, the team is Alice, David and Frank."], ("record", {"team": [1, 4, 6]})),
        (
            "proposal",
            ["Narrator, I choose Alice and David,", 0.7, "and Frank."],
            ("record", {"team": [1, 4, 6]}),
        ),
        ("proposal", ["Hey narrator, who is the leader?"], ("answer", {"ask": "leader"})),
        ("vote", ["Narrator, five approve, two reject."], FIVE_TO_TWO),
        ("vote", ["Narrator, five approve,", 0.35, "two reject."], FIVE_TO_TWO),
        ("quest", ["Narrator!", 1.5, "We got two fails."], TWO_FAILS),
        (
            "quest",
            ["I don't believe a word of it.", 0.3, "Narrator, two fails.", 0.9, "I told you so."],
            TWO_FAILS,
        ),
        ("assassination", ["Narrator, the assassin picks Grace."], ("record", {"target": 7})),
    ],
)
def test_a_callout_is_heard_once(phase, parts, act):
    assert acts(hear(sound(*parts), position(phase))) == [act]


def test_faint_speech_is_heard():
    assert acts(hear(0.02 * sound("Narrator, five approve, two reject."), position("vote"))) == [FIVE_TO_TWO]


@pytest.mark.parametrize(("peak", "kept"), [(400, 8000), (20000, 20000), (10, 300)])
def test_faint_sound_is_turned_up_and_loud_sound_is_left_alone(peak, kept):
    tape = Tape()
    tape.add(Block(np.full(BLOCK, peak, np.int16)))
    assert tape.sound(0, tape.now).max() == pytest.approx(kept, abs=1)


def test_badly_clipped_speech_is_heard_or_asked_about():
    [(action, means)] = acts(hear(8 * sound("Narrator, five approve, two reject."), position("vote")))
    assert action in ("record", "confirm") and means == FIVE_TO_TWO[1]


def test_a_callout_is_heard_over_other_talk():
    callout = sound("Narrator, five approve, two reject.")
    talk = np.resize(speech("I really do not trust any of you after that last quest.", "john"), len(callout))
    assert acts(hear(callout + 0.2 * talk, position("vote"))) == [FIVE_TO_TWO]


@pytest.mark.parametrize(
    ("phase", "words", "reason"),
    [
        ("quest", "five fails.", "card_count"),
        ("vote", "six approve, three reject.", "vote_total"),
        ("proposal", "the team is Alice, David, Frank and Grace.", "team_size"),
    ],
)
def test_an_impossible_report_gets_its_reason(phase, words, reason):
    [decision] = hear(sound(f"Narrator, {words}"), position(phase))
    assert (decision.action, decision.reading.problem.reason) == ("unclear", reason)


@pytest.mark.parametrize(
    "words", ["I hope the quest fails.", "what if there are two fails?", "don't undo that."]
)
def test_wishes_and_guesses_record_nothing(words):
    assert not records(hear(sound(f"Narrator, {words}"), position("quest")))


@pytest.mark.parametrize("voice", ["ljspeech", "john"])
@pytest.mark.parametrize(
    ("phase", "words"),
    [
        ("quest", "no fails I hope."),
        ("quest", "the quest failed didn't it?"),
        ("quest", "one fail is enough."),
        ("quest", "not two fails."),
        ("vote", "four approve at least."),
        ("vote", "was the team rejected?"),
        ("proposal", "Alice, David and Frank are evil."),
    ],
)
def test_a_report_inside_a_longer_sentence_is_not_recorded(phase, words, voice):
    assert not records(hear(sound(speech(f"Narrator, {words}", voice)), position(phase)))


@pytest.mark.parametrize("voice", ["ljspeech", "john"])
def test_a_name_like_the_wake_word_does_not_start_a_second_callout(voice):
    names = ["Nadia", "Kofi", "Lucy", "Sanjay", "Marta", "Tom", "Ben"]
    said = sound(speech("Narrator, Tom, Nadia and Kofi rejected.", voice))
    [(_, means)] = acts(hear(said, position("vote", names)))
    assert means["rejecters"] == [1, 2, 6]


@pytest.mark.parametrize("opening", ["Generator,", "Operator,", "Traitor,", "Later,", "Tell the narrator"])
def test_a_rhyme_or_a_mention_is_not_the_wake_word(opening):
    assert not records(hear(sound(f"{opening} two fails."), position("quest")))


def test_a_sorry_waits_for_the_correction():
    said = sound("Narrator, Carol, David and Emma, sorry,", 0.7, "Carol, David and Frank.")
    assert acts(hear(said, position("proposal"))) == [("record", {"team": [3, 4, 6]})]


def test_seats_called_slowly_are_one_team():
    said = sound("Narrator, seat two,", 0.6, "seat four,", 0.6, "seat six.")
    assert acts(hear(said, position("proposal"))) == [("record", {"team": [2, 4, 6]})]


def test_talk_gets_no_reply():
    talk = sound("Two fails.", 1.0, "The quest failed.", 1.0, "Ask the generator about no fails.")
    assert hear(talk, position("quest")) == []


def test_moonshine_alone_imagines_no_wake_word_before_a_clear_callout():
    talk = sound("Four approve, three reject.", 1.5, "The team is rejected.", 1.5, "Everyone approves.")
    assert hear(talk, position("vote"), using=ears(("moonshine",))) == []


def test_talk_that_follows_the_wake_word_is_not_kept():
    decisions = hear(sound("Narrator, my sister bought a purple bicycle yesterday."), position("quest"))
    assert not records(decisions)
    assert all(decision.heard == "" for decision in decisions)


def test_names_that_vosk_does_not_know():
    names = ["Zoë", "Mary Jane", "Thandiwe", "Brontavius", "Kofi", "Lucy", "Tom"]
    callout = sound("Narrator, the team is Brontavius, Mary Jane and Zoe.")
    assert acts(hear(callout, position("proposal", names))) == [("record", {"team": [1, 2, 4]})]


def test_morgana_and_mordred():
    [decision] = hear(sound("Narrator, add Morgana and Mordred."), position("deal"))
    assert set(decision.reading.meaning.add) == {"morgana", "mordred"}


def test_an_answer_needs_no_wake_word_only_just_after_the_question():
    yes = sound("Yes, that's right.")
    assert acts(hear(yes, position("quest", question="yes_no", open=True))) == [("answer", {"yes": True})]
    assert hear(yes, position("quest", question="yes_no")) == []
    assert hear(yes, position("quest", question="yes_no", open=True), own_words="Yes, that's right.") == []


@pytest.mark.parametrize(
    "words", ["Two fails.", "Yes, but I never trusted him anyway.", "I know what you did."]
)
def test_other_talk_is_no_answer(words):
    assert hear(sound(words), position("quest", question="yes_no", open=True)) == []


def test_its_own_help_line_is_ignored_but_stop_cuts_in():
    line = "Say: Narrator, two fails."
    assert hear(sound("Narrator, two fails."), position("quest"), own_words=line) == []
    stop = hear(sound("Narrator, stop."), position("quest"), own_words=line)
    assert acts(stop) == [("answer", {"stop": True})]


def test_the_position_may_change_in_mid_callout():
    blocks = list(cut([sound("Narrator, there are two fails.")]))
    ears().expect(position("vote"))
    assert [decision for block in blocks[:60] for decision in ears().feed(block)] == []
    ears().expect(position("quest"))
    assert acts(ears().hear(blocks[60:])) == [TWO_FAILS]


def test_a_callout_at_the_very_end_is_decided():
    assert acts(hear(sound("Narrator, two fails.")[: -int(1.6 * RATE)], position("quest"))) == [TWO_FAILS]


@pytest.mark.parametrize("wake", ["computer", "Game Master", "Avalonia"])
def test_another_wake_word(wake):
    said = sound("Narrator, one fail.", 2.0, f"{wake}, two fails.")
    assert acts(hear(said, position("quest"), using=ears(wake=wake))) == [TWO_FAILS]


@pytest.mark.parametrize("listener", ["vosk", "moonshine"])
def test_one_listener_carries_the_game(listener):
    said = sound("Four approve, three reject.", 1.5, "Narrator, five approve, two reject.")
    assert acts(hear(said, position("vote"), using=ears((listener,)))) == [FIVE_TO_TWO]
    asked = position("vote", question="yes_no", open=True)
    assert acts(hear(sound("Yes, that's right."), asked, using=ears((listener,))))[0] == (
        "answer",
        {"yes": True},
    )


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("vosk", "am/final.mdl"),
        ("vosk", "graph/HCLr.fst"),
        ("vosk", "graph/Gr.fst"),
        ("moonshine", "decoder_model_merged_quantized.onnx"),
    ],
)
def test_a_damaged_model_is_left_out(tmp_path, monkeypatch, name, part):
    folder = shutil.copytree(models.find(name), tmp_path / models.find(name).name)
    whole = (folder / part).read_bytes()
    (folder / part).write_bytes(whole[: len(whole) // 2])
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    damaged = Ears("narrator", models.find("vosk"), models.find("moonshine"))
    assert damaged.listeners == ()
    assert hear(np.zeros(RATE, np.float32), position("quest"), using=damaged) == []
