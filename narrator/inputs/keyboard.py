"""Lines on standard input."""

import threading
from contextlib import suppress

from narrator.dialogue.host import MAX_LINE
from narrator.inputs.inbox import Closed, Inbox, Line


def read_lines(inbox: Inbox) -> None:
    threading.Thread(target=_read, args=(inbox,), name="keyboard", daemon=True).start()


def _read(inbox: Inbox) -> None:
    # Not `sys.stdin`: Python cannot shut down while a thread is blocked on that.
    with suppress(OSError), open(0, encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        while line := lines.readline(MAX_LINE + 1):
            rest, blank = line, not line.strip()
            while rest and not rest.endswith("\n"):  # too long: it is refused, and never held whole
                rest = lines.readline(1 << 16)
                blank = blank and not rest.strip()
            if not blank:
                inbox.put(Line(line.rstrip("\n"), piped=True))
                inbox.wait_turn()
    inbox.put(Closed("keyboard"))
