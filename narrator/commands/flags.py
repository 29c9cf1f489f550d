"""The flags that `play` and `night` share: the table, and how the narrator sounds."""

import argparse
from dataclasses import fields

from narrator.dialogue import seating
from narrator.dialogue.language import find_seat, read_extras, read_players
from narrator.dialogue.meaning import Players
from narrator.dialogue.refusals import explain
from narrator.dialogue.setup import Wishes
from narrator.errors import UserError
from narrator.game.illegal import Illegal
from narrator.game.rules import PRESETS
from narrator.game.table import Table
from narrator.preferences import Preferences
from narrator.storage import settings


def add_table(parser: argparse.ArgumentParser, players_required: bool = False) -> None:
    group = parser.add_argument_group("the table")
    group.add_argument(
        "--players", required=players_required, metavar="NAMES", help="names, clockwise, or a count"
    )
    group.add_argument("--first-leader", metavar="NAME", help="a name or a seat")
    group.add_argument(
        "--roles",
        action="append",
        help="roles to add to Merlin and the Assassin; basic, classic or no-merlin",
    )
    group.add_argument("--rules", help=f"{', '.join(PRESETS)}, or a TOML file")
    group.add_argument(
        "--with", dest="modules", action="append", help="modules, such as lady,targeting,excalibur,lancelot"
    )


def add_sound(parser: argparse.ArgumentParser, listens: bool) -> None:
    group = parser.add_argument_group("sound, for this run (`narrator settings` remembers them)")
    if listens:
        group.add_argument("--wake", metavar="WORD", help="the word that starts a callout")
        group.add_argument("--microphone", metavar="NAME", help="part of a device's name")
        group.add_argument("--style", help="normal, brisk or teaching")
    group.add_argument("--speaker", metavar="NAME", help="part of a device's name")
    group.add_argument("--voice", help="ljspeech, john, cori or system")
    group.add_argument("--speed", help="0.6 to 1.6")
    group.add_argument("--volume", help="0.1 to 1")
    group.add_argument("--pause", metavar="SECONDS", help="how long each role may look at night")
    group.add_argument("--thumps", action="store_const", const=True, help="night cues felt through the table")


def preferences(args: argparse.Namespace) -> Preferences:
    chosen = settings.read_preferences()
    for setting in fields(Preferences):
        if (value := getattr(args, setting.name, None)) is not None:
            chosen = settings.changed(chosen, setting.name, value)
    return chosen


def wishes(args: argparse.Namespace) -> Wishes:
    table = Table() if args.rules is None else seating.under(Table(), settings.read_rules(args.rules))
    flag = "--players"
    try:
        if args.players is not None:
            table = seating.changed(table, Players(read_players(args.players)))
            table.check()
        for flag, given in (("--roles", args.roles), ("--with", args.modules)):
            if given:
                table = table.choosing(["basic"]) if flag == "--roles" else table
                table = table.choosing(*read_extras(",".join(given)))
            if table.names:
                table.check()
    except Illegal as illegal:
        raise UserError(f"{flag}: {explain(illegal)}") from None
    if args.first_leader is not None and table.names and not find_seat(args.first_leader, table.names):
        raise UserError(f"--first-leader: {args.first_leader[:60]!r} is not a name or a seat at this table.")
    return Wishes(table, args.first_leader or "", args.roles is not None, args.rules is not None)
