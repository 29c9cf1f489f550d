"""What the table should do now, phase by phase."""

from collections.abc import Callable

from narrator.dialogue.words import Words
from narrator.game.modules import loyalty_deck
from narrator.game.state import Game, Phase
from narrator.script import Cue


def next_step(say: Words, game: Game) -> list[Cue]:
    return _STEPS[game.phase](say, game)


def score(say: Words, game: Game) -> list[Cue]:
    return say("told.score", good=game.successes, evil=game.failures)


def recap(say: Words, game: Game) -> list[Cue]:
    """Score, leader and next step, for a table that has lost its place."""
    say = say.in_full()
    cues = score(say, game) if game.quests else []
    if game.phase == "vote":
        cues += say("next.vote_on", leader=game.leader, team=game.team, quest=game.quest)
        return cues + _rejections(say, game) + warnings(say, game)
    if game.phase == "proposal":
        return cues + _leads(say, game, "next.quest_opens") + _rejections(say, game) + _before_team(say, game)
    if game.phase == "quest":
        cues += say("next.on_quest", leader=game.leader, quest=game.quest)
    if game.phase == "over":
        return cues + say(f"ending.{game.reason}") + say("next.rematch")
    return cues + next_step(say, game)


def warnings(say: Words, game: Game) -> list[Cue]:
    if game.forced:
        return say("next.forced")
    return say("next.fifth") if game.last_chance else []


def threshold(say: Words, game: Game) -> list[Cue]:
    settled = game.quest_picked or len(game.open_quests) == 1
    return say("next.two_fails") if settled and game.fails_needed > 1 else []


def _rejections(say: Words, game: Game) -> list[Cue]:
    return say("told.rejections_so_far", rejections=game.rejections) if game.rejections else []


def _leads(say: Words, game: Game, key: str) -> list[Cue]:
    if len(game.open_quests) > 1 and not game.quest_picked:
        return say("next.targeting", leader=game.leader, quests=game.open_quests)
    return say(key, quest=game.quest, leader=game.leader, size=game.team_size)


def _before_team(say: Words, game: Game) -> list[Cue]:
    return threshold(say, game) + warnings(say, game)


def _proposal(say: Words, game: Game) -> list[Cue]:
    last = game.proposals[-1] if game.proposals else None
    if last and not last.approved and last.quest == game.quest:
        return _leads(say, game, "next.leads") + warnings(say, game)
    return _leads(say, game, "next.quest_opens") + _before_team(say, game)


def _vote(say: Words, game: Game) -> list[Cue]:
    owed = "excalibur" in game.table.modules and not game.excalibur
    cues = say("next.excalibur_give", leader=game.leader) if owed else []
    straight_to_it = game.table.rules.speaking_round == "off"
    return cues + warnings(say, game) + (say("next.vote") if straight_to_it else [])


def _quest(say: Words, game: Game) -> list[Cue]:
    just_named = game.proposals[-1].forced
    cues = say("next.play_named", team=game.team) if game.team and not just_named else say("next.play")
    sword = say("next.excalibur_use") if "excalibur" in game.table.modules else []
    return cues + threshold(say, game) + sword


def _loyalty(say: Words, game: Game) -> list[Cue]:
    deck = loyalty_deck(game)
    return say("next.loyalty_all" if deck and deck.face_up else "next.loyalty")


def _recruitment(say: Words, game: Game) -> list[Cue]:
    return say(
        "next.servant_ask" if game.servant_guess else "next.recruitment", servant_guess=game.servant_guess
    )


def _assassination(say: Words, game: Game) -> list[Cue]:
    table = game.table
    if game.targets:
        return say("next.lovers_ask" if len(game.targets) == 2 else "next.merlin_ask", targets=game.targets)
    if game.servant_found:
        cues = say("next.assassination_servant")
    else:
        cues = say("next.assassination" if "assassin" in table.deck else "next.assassination_doubled")
    cues += say(f"next.oberon.{table.rules.oberon_at_assassination}") if "oberon" in table.roles else []
    return cues + (say("next.lovers") if "tristan" in table.roles else [])


def _over(say: Words, game: Game) -> list[Cue]:
    return (
        say(f"ending.{game.reason}") + (say("next.show_cards") if game.winner else []) + say("next.rematch")
    )


_STEPS: dict[Phase, Callable[[Words, Game], list[Cue]]] = {
    "setup": lambda say, game: say("waiting.setup"),
    "deal": lambda say, game: say("next.deal", leader=game.leader),
    "night": lambda say, game: say("next.night"),
    "proposal": _proposal,
    "vote": _vote,
    "quest": _quest,
    "reveal": lambda say, game: say("next.reveal"),
    "lady": lambda say, game: say("next.lady", holder=game.lady_holders[-1]),
    "loyalty": _loyalty,
    "recruitment": _recruitment,
    "assassination": _assassination,
    "over": _over,
}
