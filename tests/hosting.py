"""Drives the real host and journal in this process, with a clock that the test moves."""

import argparse
import random
import shlex

from narrator.commands import flags, play
from narrator.dialogue.host import Host
from narrator.dialogue.language import understand
from narrator.dialogue.words import text_of
from narrator.storage.keeper import SaveKeeper

SEVEN = "--players Alice,Ben,Carol,David,Emma,Frank,Grace --first-leader Alice"


class Sitting:
    def __init__(self, command=SEVEN, audible=False):
        parser = argparse.ArgumentParser()
        play.add_arguments(parser)
        args = parser.parse_args(shlex.split(command))
        preferences = flags.preferences(args)
        self.keeper = SaveKeeper(args.save, preferences.wake)
        self.host = Host(self.keeper, preferences, random.Random(7))
        self.host.audible = audible
        self.reply = self.host.open(flags.wishes(args), self.keeper.journal.torn)

    @property
    def game(self):
        return self.host.game

    @property
    def said(self):
        return text_of(self.reply.cues) if self.reply else ""

    def type(self, *lines):
        for line in lines:
            self.reply = self.host.read(line)
        return self.said

    def call(self, words, after=20.0, doubtful=False):
        """Spoken `after` seconds from now. Unless that is soon, the last reply has ended by then."""
        if after > 3:
            self.finish()
        self.host.now += after
        self.reply = self.host.hear(words, understand(words, self.host.position), doubtful)
        return self.said

    def finish(self, whole=True):
        self.reply = self.host.said(whole)
        return self.said

    def wait(self, seconds):
        self.host.now += seconds
        self.reply = self.host.tick()
        return self.said

    def close(self):
        self.keeper.close()


def quests(*results):
    return [line for won in results for line in ("team approved", "no fails" if won else "two fails")]
