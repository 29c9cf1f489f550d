"""What differs when a report is spoken: confirmations, second reporters, the night and the clock."""

import pytest

from tests.hosting import SEVEN, Sitting, quests


@pytest.fixture
def table():
    table = Sitting()
    table.type("start the night")
    table.host.audible = True
    yield table
    table.close()


@pytest.mark.parametrize(
    ("lead_up", "ending", "winner"),
    [
        (["team rejected"] * 4, "team rejected", "evil"),
        ([*quests(False, False), "team approved"], "one fail", "evil"),
        (quests(True, True, True), "merlin found", "evil"),
        (quests(True, True, True), "merlin survived", "good"),
    ],
)
def test_a_game_ending_result_is_confirmed_first(table, lead_up, ending, winner):
    table.type(*lead_up)
    assert table.call(ending).endswith("That would end the game. Is that right?")
    table.call("no")
    assert table.game.winner is None
    table.call(ending)
    table.call("yes")
    assert table.game.winner == winner


def test_an_answer_needs_no_wake_word_only_just_after_the_question(table):
    table.call("team rejected", doubtful=True)
    assert not table.host.position.open
    table.finish()
    assert table.host.position.open
    table.wait(7)
    assert not table.host.position.open
    table.wait(60)
    table.type("yes")
    assert table.game.rejections == 0


def test_a_doubtful_report_is_recorded_only_on_a_clear_yes(table):
    assert table.call("team rejected", doubtful=True) == "Did you say: team rejected?"
    table.call("yes", doubtful=True)
    assert table.game.rejections == 0
    table.call("yes")
    assert table.game.rejections == 1


def test_a_doubtful_third_success_still_keeps_the_cards_hidden(table):
    table.type(*quests(True, True), "team approved")
    assert table.call("no fails", doubtful=True).startswith("Keep your cards hidden!")


@pytest.mark.parametrize(
    ("lead_up", "first", "second"),
    [
        ([], "team rejected", "five reject"),
        ([], "four approve three reject", "it passed"),
        (["team approved"], "one fail", "it failed"),
        (["team rejected", "team rejected"], "undo", "undo that"),
    ],
)
def test_two_people_reporting_one_thing_count_once(table, lead_up, first, second):
    table.type(*lead_up)
    table.call(first)
    game = table.game
    assert table.call(second, after=2) == ""
    assert table.game == game


def test_a_second_reporter_does_not_confirm_the_end_of_the_game(table):
    table.type(*["team rejected"] * 4)
    table.call("team rejected")
    table.call("team rejected", after=2)
    assert table.game.winner is None


def test_the_same_result_after_the_read_back_is_a_new_one(table):
    table.call("team rejected")
    table.call("team rejected", after=4)
    assert table.game.rejections == 2


@pytest.mark.parametrize(
    ("lead_up", "first", "second"),
    [([], "team approved", "team rejected"), (["team approved"], "one fail", "two fails")],
)
def test_two_different_results_record_neither(table, lead_up, first, second):
    table.type(*lead_up)
    game = table.game
    table.call(first)
    assert "neither" in table.call(second, after=2)
    assert table.game == game


def test_the_next_step_may_cut_in_on_a_read_back(table):
    table.call("the team is alice and ben")
    table.call("team approved", after=2)
    table.call("no fails", after=2)
    assert table.game.results == [True]


def test_the_night_ignores_all_but_stop(table):
    table.call("replay the night")
    for words in ("who is the leader", "team approved", "repeat", "undo", "start the night"):
        assert table.call(words, after=1) == ""
    table.type("who is the leader")
    assert not table.reply.aloud
    assert table.game.phase == "night"


@pytest.mark.parametrize("line", ["stop", "pause", "undo", "redeal", "abandon the game", "quit"])
def test_a_night_cut_short_lowers_thumbs_and_opens_no_eyes(table, line):
    table.type("replay the night")
    said = table.type(line)
    assert said.startswith("Everyone, eyes closed and thumbs down.")
    assert "open your eyes" not in said + table.finish() + table.wait(100) + table.type("repeat")


def test_a_broken_night_waits_for_the_sound_then_starts_from_the_top(table):
    whole = table.type("replay the night")
    table.host.audible = False
    assert "open your eyes" not in table.finish(whole=False) + table.wait(100)
    table.host.audible = True
    assert table.wait(1).endswith(whole)
    table.finish()
    assert table.game.phase == "proposal"


def test_replaying_the_night_keeps_the_game_where_it_was(table):
    table.type(*quests(True), "ben carol and david")
    game = table.game
    table.type("replay the night")
    table.finish()
    assert table.game == game


def test_a_pause_ignores_the_table_and_holds_the_timer(table):
    table.type("set a timer for one minute", "pause")
    assert table.call("team rejected") + table.wait(500) == ""
    table.call("resume")
    assert table.type("how much time is left") == "One minute left."
    assert table.game.rejections == 0


def test_muted_it_records_and_answers_on_screen(table):
    table.call("mute")
    table.call("team rejected")
    assert (table.game.rejections, table.reply.aloud) == (1, False)
    table.call("resume")
    assert table.reply.aloud


def test_after_a_sleep_it_recaps(table):
    table.type(*quests(True))
    assert [cue.text for cue in table.host.awake(0).cues][:2] == ["Welcome back.", "Good one, Evil zero."]


@pytest.mark.parametrize(
    ("rules", "answer", "order"),
    [
        ('speaking_round = "leader first"', [], [1, 7, 6, 5, 4, 3, 2]),
        ('speaking_round = "leader last"', [], [7, 6, 5, 4, 3, 2, 1]),
        (
            'speaking_round = "leader last"\nspeaking_direction = "leader picks"',
            ["clockwise"],
            [2, 3, 4, 5, 6, 7, 1],
        ),
    ],
)
def test_a_timed_speaking_round_goes_round_by_itself(tmp_path, rules, answer, order):
    (tmp_path / "rules.toml").write_text(f"{rules}\nspeaking_seconds = 20")
    table = Sitting(f"{SEVEN} --rules '{tmp_path / 'rules.toml'}'")
    table.type("start the night", "alice and ben", *answer)
    spoke = []
    while table.host.floor.speaker:
        spoke.append(table.host.floor.speaker)
        assert table.wait(19) == ""
        table.wait(1)
    assert spoke == order
    assert table.said == "Time's up. Everyone has spoken. Time to vote."


def test_the_next_first_leader_sits_to_the_left_even_after_someone_leaves():
    table = Sitting(f"{SEVEN} --rules chinese")
    table.type("start the night", *quests(False, False, False), "drop alice")
    assert table.game.table.names[table.game.leader - 1] == "David"
