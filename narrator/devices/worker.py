"""A child process that can be given up on.

Sound drivers and voice engines hang, crash and print. In a child they cannot take the game with them, and a
busy interpreter cannot make them stutter. Both sides exchange pickles over the child's standard streams, and
the child ends as soon as its parent does.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

_END = object()


class Worker:
    """The parent's side. Nothing here blocks on the child without a time limit."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._outbox: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()
        threading.Thread(target=self._write, args=(self._process.stdin,), daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, timeout: float) -> Any:
        """The next message. Raises TimeoutError if none comes, and EOFError once the child has ended."""
        try:
            message = self._inbox.get(timeout=timeout)
        except Empty:
            raise TimeoutError from None
        if message is _END:
            self._inbox.put(_END)
            raise EOFError
        return message

    def wake(self) -> None:
        """Make `receive` return None."""
        self._inbox.put(None)

    def close(self) -> None:
        self._process.kill()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            _relay(stream, self._inbox.put)
        self._inbox.put(_END)
        self._outbox.put(_END)
        self._process.wait()

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            for message in iter(self._outbox.get, _END):
                _post(stream, message)


def connect(on_message: Callable[[Any], None] = lambda _: None) -> Callable[[object], None]:
    """The child's side: hand each message to `on_message` on a thread, and return the way to reply."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in 0, 1:  # libraries must not read or print among the messages
        os.dup2(2, standard)

    def listen() -> None:
        _relay(requests, on_message)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return lambda message: _post(replies, message)


def _relay(stream: IO[bytes], deliver: Callable[[Any], None]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            deliver(pickle.load(stream))


def _post(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


def run(main: Callable[..., None]) -> None:
    """Run a child's `main` on its arguments, then end without the clean-up that a broken driver hangs in."""
    try:
        main(*sys.argv[1:])
    finally:
        os._exit(0)
