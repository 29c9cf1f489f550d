"""A scene for every phase and question, on plain and on awkward tables."""

import time

from narrator.dialogue.position import Position
from narrator.display.scene import Scene
from narrator.game.machine import play
from narrator.game.modules import Claim, Lady, Loyalty, Recruit, Reveal, UseExcalibur
from narrator.game.moves import Assassination, Cast, Dawn, PickQuest, Quest, StartNight, Team, Vote
from narrator.game.roles import classic
from narrator.game.rules import PRESETS
from narrator.game.state import Game, deal
from narrator.game.table import Table

SEVEN = Table(("Alice", "Ben", "Carol", "Dmitri", "Emma", "Farid", "Grace"), classic(7))
NUMBERED = Table(("",) * 5)
LONG = (
    *(
        f"{first} Featherstonehaugh-Cholmondeley of Kent"[:40]
        for first in ("Wilhelmina", "Bartholomew", "Zoë")
    ),
    "诸葛孔明" * 10,
    "W" * 40,
    "عبد الرحمن بن خالد",
    "Ana María de la Cruz y Fernández-Ordóñez",
    "さくら 🌸 たかはし",
    "Maximiliana Oluwaseun Adeyemi-Rasmussen",
    "Jo",
)
EVERYTHING = Table(LONG).choosing(
    ["lady", "targeting", "excalibur", "lancelot_variant_1", "revealer", "untrustworthy_servant", "tristan"]
)
TEACHING = " ".join(f"Sentence {n} of the lesson tells the table one more thing." for n in range(1, 17))
DEALING = (
    "Seven players. From the box take Merlin, Percival and two Loyal Servants for Good; and the Assassin, "
    "Morgana and Oberon for Evil. Count them face up: seven cards. Shuffle, deal one each, and look at your "
    "own in secret. When everyone has, say: narrator, start the night."
)


def after(game, *moves):
    for move in moves:
        game = play(game, move)
    return game


def dawn(table):
    return after(deal(table, 1), StartNight(), Dawn())


def scene(game, said="", question=None, version=1, **more):
    return Scene(version, Position(game, question), "narrator", said=said, can_undo=game.begun, **more)


def scenes():
    second = after(
        dawn(SEVEN),
        *(Team((1, 2)), Vote(False, 3, (3, 4, 6, 7)), Team((2, 5)), Vote(True, 5, (4, 6)), Quest(True, 0)),
        *(Team((3, 4, 6)), Vote(True, 4, (1, 2, 5)), Quest(False, 1), Team((4, 6, 7)), Vote(False, 2)),
    )
    vote = after(second, Team((1, 2, 5)))
    hunted = after(vote, Vote(True), Quest(True), Team((1, 2, 5, 7)), Vote(True, 7), Quest(True, 1))
    named = after(hunted, Assassination(5))
    refusals = [Vote(False)] * 4
    lady = after(
        dawn(EVERYTHING),
        *(Team((1, 2, 3), 1, 2), Vote(True), UseExcalibur(3), Quest(False, 1)),
        *(PickQuest(3), Vote(True), Quest(False, 2), Reveal(4)),
    )
    loyalty = after(lady, Lady(5), Claim("evil"))
    targeting = after(loyalty, Loyalty((True,)))
    armed = after(targeting, Team((3, 4, 5, 6), 2, 5))
    recruitment = after(
        armed, Vote(True), Quest(True), Lady(6), PickQuest(4), Vote(True), Quest(True), Lady(7)
    )
    recruitment = after(recruitment, Vote(True), Quest(True))
    return {
        "count": scene(Game(Table()), "Welcome to Avalon. How many are playing?", "count"),
        "resume": scene(Game(Table()), "There is an unfinished game. Shall we resume it?", "yes_no"),
        "names": scene(Game(NUMBERED), "Type the names, clockwise, or say: no names.", "names"),
        "roles": scene(Game(SEVEN), "I suggest Percival, Morgana and Oberon. Shall we use those?", "roles"),
        "rules": scene(Game(SEVEN), "Do you play by the rulebook?", "rules"),
        "deal": scene(deal(SEVEN, 1), DEALING),
        "teaching": scene(deal(EVERYTHING, 1), TEACHING, notice="No microphone was found. Type instead."),
        "night": scene(after(deal(SEVEN, 1), StartNight()), "Everyone, close your eyes and hold out a fist."),
        "proposal": scene(
            second, "Rejected, two to five. Emma picks three.", heard="two approve, five reject"
        ),
        "vote": scene(vote, "Alice, Ben and Emma. Everyone, vote.", heard="I choose Alice, Ben and me"),
        "speaking": scene(vote, "Dmitri, your turn.", "speaking", speaker=4, deadline=time.monotonic() + 45),
        "direction": scene(vote, "Emma, which way round?", "direction"),
        "leader": scene(second, "Who is the leader?", "leader"),
        "paused": scene(vote, "Paused.", paused=True, muted=True),
        "last_chance": scene(after(dawn(NUMBERED), *refusals, Team((1, 2))), "Reject this and Evil wins."),
        "forced": scene(after(dawn(Table(SEVEN.names, rules=PRESETS["chinese"])), *refusals), "No vote."),
        "quest": scene(after(vote, Vote(True, 4)), "Approved, four to three. Play your cards."),
        "recount": scene(after(vote, Vote(True)), "Count again. Does it stand?", "yes_no"),
        "assassination": scene(hunted, "Keep your cards hidden. Assassin, who is Merlin?"),
        "named": scene(named, "The Assassin names Emma. Emma, are you Merlin?", "found"),
        "over": scene(
            after(named, Assassination(merlin_found=False), Cast(((2, "merlin"), (4, "assassin")))),
            "Merlin survives. Good wins! Another game?",
        ),
        "reveal": scene(
            after(
                dawn(EVERYTHING),
                PickQuest(1),
                Vote(True),
                Quest(False),
                PickQuest(2),
                Vote(True),
                Quest(False),
            ),
            "Revealer, show your card.",
        ),
        "lady": scene(lady, "Jo has the Lady of the Lake. Whom do you check?"),
        "loyalty": scene(loyalty, "Turn a loyalty card."),
        "face_up": scene(dawn(SEVEN.choosing(["basic", "lancelot_variant_2"])), "Deal five loyalty cards."),
        "targeting": scene(targeting, "Pick a quest and its team."),
        "excalibur": scene(armed, "Everyone, vote."),
        "switching": scene(after(armed, Vote(True)), "Play your cards."),
        "recruitment": scene(recruitment, "Keep your cards hidden."),
        "lovers": scene(after(recruitment, Recruit(2, False), Assassination(1, partner=3)), "Is it so?"),
    }
