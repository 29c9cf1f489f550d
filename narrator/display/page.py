"""The table page as a display.

The port is bound at once, so the address works from the start. The web library loads and runs in a
thread of its own, which `show` only has to wake.
"""

import queue
import socket
import threading

from narrator.display.scene import Level, Scene, Submit
from narrator.display.web import address


class Page:
    def __init__(self, submit: Submit, level: Level, port: int | None, phones: bool) -> None:
        """Raises `UserError`. With no `port`, the usual one is taken if it is free."""
        host = address.lan_host() if phones else address.LOOPBACK
        listener = address.listen(port, phones)
        secret = address.new_secret() if port == 0 else address.evening_secret()
        self.address = f"http://{host}:{listener.getsockname()[1]}/{secret}/"
        self._submit, self._level, self._phones = submit, level, phones
        self._scenes: queue.SimpleQueue[Scene | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=(listener, secret), name="page", daemon=True)
        self._thread.start()

    def show(self, scene: Scene) -> None:
        self._scenes.put(scene)

    def close(self) -> None:
        self._scenes.put(None)
        self._thread.join(timeout=2)

    def _run(self, listener: socket.socket, secret: str) -> None:
        from narrator.display import qr
        from narrator.display.web.server import Server

        picture = qr.picture(self.address) if self._phones else None
        with listener:
            Server(self._submit, self._level, secret, picture).run(listener, self._scenes)
