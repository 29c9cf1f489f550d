"""The save that this run writes to: a chosen file, last time's, or a new one."""

from contextlib import suppress
from pathlib import Path

from narrator.errors import UserError
from narrator.game.evening import Entry, Evening
from narrator.game.state import Game
from narrator.storage import journal, saves
from narrator.storage.journal import Journal


class SaveKeeper:
    def __init__(self, path: Path | None, wake: str) -> None:
        self._wake = wake
        self._earlier: Path | None = None
        self.journal = Journal(path or saves.new_path(), wake)
        saves.remember(self.journal.path)
        self._chosen = path is not None

    @property
    def evening(self) -> Evening:
        return self.journal.evening

    def add(self, *added: Entry, unsaved: bool = False) -> bool:
        return self.journal.add(*added, unsaved=unsaved)

    def earlier(self) -> Game | None:
        """A chosen file is a fresh start. A damaged save is passed over; the history reports it."""
        for path in [] if self._chosen else reversed(saves.known()):
            with suppress(UserError):
                evening = journal.read(path).evening
                if evening.done:
                    self._earlier = path
                    return evening.game
        return None

    def take_up_earlier(self) -> bool:
        assert self._earlier
        try:
            earlier = Journal(self._earlier, self._wake)
        except UserError:
            return False
        self.journal.close()
        self.journal = earlier
        return True

    def close(self) -> None:
        self.journal.close()
