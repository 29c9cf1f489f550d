"""Random tables, and random moves that are legal often enough to finish games."""

from contextlib import suppress

from hypothesis import strategies as st

from narrator.game.illegal import Illegal
from narrator.game.modules import Claim, Lady, Loyalty, Recruit, Reveal, Skip, UseExcalibur
from narrator.game.moves import Assassination, Cast, GiveExcalibur, PickQuest, Quest, Team, Vote
from narrator.game.repairs import Rename, SetLeader, SetRejections, SetScore, SwapSeats
from narrator.game.roles import CHOOSABLE
from narrator.game.rules import Rules
from narrator.game.table import MODULES, Table

NAMES = ("Alice", "Ben", "Carol", "David", "Emma", "Frank", "Grace", "Hugo", "Ines", "Jamal")
house_rules = st.builds(
    Rules,
    **dict.fromkeys(("forced_fifth", "two_fails_on_fifth"), st.booleans()),
    rejection_scope=st.sampled_from(["quest", "game"]),
    leader_on_team=st.sampled_from(["may", "must"]),
    speaking_round=st.sampled_from(["off", "leader-first", "leader-last"]),
    speaking_direction=st.sampled_from(["counterclockwise", "leader-picks"]),
    rematch_leader=st.sampled_from(["random", "left-of-last"]),
)


@st.composite
def tables(draw):
    players = draw(st.integers(5, 10))
    table = Table(NAMES[:players] if draw(st.booleans()) else ("",) * players, rules=draw(house_rules))
    table = table.choosing(remove=["merlin"] if draw(st.integers(0, 9)) == 9 else [])
    for extra in draw(st.lists(st.sampled_from([*CHOOSABLE, *MODULES, *MODULES]), max_size=8)):
        with suppress(Illegal):
            table.choosing([extra]).check()
            table = table.choosing([extra])
    return table


def any_move(chance, game, repairs):
    players, seats = game.table.players, list(game.table.seats)
    seat, coin = chance.randint(1, players + (chance.random() < 0.05)), chance.random() < 0.5
    quest = chance.choice([None, chance.randint(1, 5)])
    size = game.table.team_size(quest or game.quest) + (chance.random() < 0.1)
    approvals, fails = chance.randint(0, players), chance.choice([0, 0, 0, 1, 1, 2, 6])
    rejecters = tuple(sorted(chance.sample(seats, players - approvals)))
    moves = [
        Team(tuple(sorted(chance.sample(seats, min(size, players)))), quest),
        Vote(coin),
        Vote(approvals * 2 > players, approvals, chance.choice([None, rejecters])),
        Quest(fails < game.fails_needed, fails),
        Quest(coin),
        PickQuest(chance.randint(1, 5)),
        Assassination(seat, chance.choice([None, coin]), chance.choice([None, None, chance.choice(seats)])),
        Lady(seat),
        Recruit(seat, chance.choice([None, coin])),
        chance.choice([Reveal(seat), Skip(), Claim("good"), GiveExcalibur(seat), UseExcalibur(seat - 1)]),
        Loyalty(tuple(chance.random() < 0.3 for _ in range(chance.choice([1, 5])))),
    ]
    fixes = [
        SetLeader(seat),
        SetRejections(chance.randint(0, 5)),
        SetScore(chance.randint(0, 3), chance.randint(0, 3)),
        SwapSeats((seat, chance.choice(seats))),
        Rename(seat, chance.choice(["Zoë", "Mary Jane", "{wake}"])),
        Cast(((seat, chance.choice([*game.table.deck, "evil"])),)),
    ]
    return chance.choice(fixes if repairs and chance.random() < 0.08 else moves)
