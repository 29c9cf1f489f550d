"""Serves the page, and keeps a WebSocket to each open copy.

Every message to a page holds the whole scene, so one that drops out or falls behind needs only the
latest. Taps go to the loop one at a time, so the second of two is judged against what the first did.
"""

import asyncio
import contextlib
import json
import logging
import queue
import secrets
import socket
import threading
import time

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from narrator.display.scene import Level, Scene, Submit
from narrator.display.web import view
from narrator.display.web.buttons import MAX_LINE
from narrator.display.web.markup import STATIC, html
from narrator.display.words import WORDS, printable

MAX_MESSAGE = 16_384
MAX_PAGES = 64
_VOICE_FIRST = 0.005  # seconds for the reply to reach the speaker before drawing competes with it
_TAP_PATIENCE = 1.0
_PULSE = 0.25
_LAST_WORDS = 0.05  # for the goodbye to go out
_TYPES = {".css": "text/css", ".js": "text/javascript"}
_PAGE = WORDS["page"]

# Any device on the network can send a malformed request. That must not scribble over the terminal.
_quiet = logging.getLogger(__name__)
_quiet.disabled = True


class Server:
    """Lives on one event loop."""

    def __init__(self, submit: Submit, level: Level, secret: str, qr: str | None) -> None:
        self._submit, self._level, self._secret, self._qr = submit, level, secret, qr
        self._scene: Scene | None = None
        self._drawn: tuple[Scene, str] | None = None
        self._pages: dict[web.WebSocketResponse, asyncio.Event] = {}
        self._answered = asyncio.Event()
        self._one_tap = asyncio.Lock()
        self._files = {
            path.name: (path.read_text("utf-8"), _TYPES[path.suffix])
            for path in STATIC.iterdir()
            if path.suffix in _TYPES
        } | {"": (f"<!doctype html>{html(view.shell())}", "text/html")}

    def run(self, listener: socket.socket, scenes: queue.SimpleQueue[Scene | None]) -> None:
        """Serves until `scenes` yields None."""
        asyncio.run(self._serve(listener, scenes))

    def _show(self, scene: Scene) -> None:
        self._scene = scene
        self._answered.set()
        for behind in self._pages.values():
            behind.set()

    async def _serve(self, listener: socket.socket, scenes: queue.SimpleQueue[Scene | None]) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_MESSAGE)
        app.on_response_prepare.append(_protect)
        app.router.add_get("/{secret}/live", self._live)
        app.router.add_get("/{secret}/more", self._more)
        app.router.add_get("/{secret}/{file:[^/]*}", self._file)
        app.router.add_get("/{secret}", self._add_slash)
        runner = web.AppRunner(app, access_log=None, logger=_quiet, shutdown_timeout=0.2)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        loop, closing = asyncio.get_running_loop(), asyncio.Event()

        def relay() -> None:
            while scene := scenes.get():
                loop.call_soon_threadsafe(self._show, scene)
            loop.call_soon_threadsafe(closing.set)

        # Not the loop's executor: Python would wait for that at exit, however the narrator ended.
        threading.Thread(target=relay, name="page scenes", daemon=True).start()
        await closing.wait()
        await asyncio.sleep(_LAST_WORDS if self._pages else 0)
        await asyncio.gather(*(page.close(code=WSCloseCode.GOING_AWAY) for page in self._pages))
        await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # The Host must be the very address that was dialled: any name but localhost could be rebound.
        address, port, *_ = request.get_extra_info("sockname", ("", 0))
        host = request.headers.get("Host", "").lower()
        ours = host.removesuffix(f":{port}") in (address, "localhost")
        same_site = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        given = request.raw_path.lstrip("/").partition("/")[0].partition("?")[0]
        if not (ours and same_site and given.isascii() and secrets.compare_digest(given, self._secret)):
            return web.Response(status=403, text=_PAGE["refused"])
        return await handler(request)

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._secret}/")

    async def _file(self, request: web.Request) -> web.Response:
        if request.match_info["file"] not in self._files:
            raise web.HTTPNotFound
        text, kind = self._files[request.match_info["file"]]
        return web.Response(text=text, content_type=kind)

    async def _more(self, request: web.Request) -> web.Response:
        """The sheet is several times the size of the board, so a page asks for it only to show it."""
        if not self._scene:
            raise web.HTTPServiceUnavailable
        return web.json_response(view.more(self._scene, self._qr))

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable
        page = web.WebSocketResponse(timeout=0.2, heartbeat=20, max_msg_size=MAX_MESSAGE, compress=False)
        await page.prepare(request)
        self._pages[page] = behind = asyncio.Event()
        behind.set()
        feeding = asyncio.create_task(self._feed(page, behind))
        try:
            with contextlib.suppress(ConnectionError):
                async for message in page:
                    if message.type == WSMsgType.TEXT:
                        await page.send_json({"toast": await self._tap(message.data)})
        finally:
            feeding.cancel()
            del self._pages[page]
        return page

    async def _feed(self, page: web.WebSocketResponse, behind: asyncio.Event) -> None:
        """A slow phone holds up only itself. Pulses carry the microphone's level, and show that we live."""
        with contextlib.suppress(ConnectionError):
            while True:
                try:
                    await asyncio.wait_for(behind.wait(), _PULSE)
                except TimeoutError:
                    await page.send_json({"level": None if self._night else self._level()})
                    continue
                await asyncio.sleep(_VOICE_FIRST)
                behind.clear()
                if scene := self._scene:
                    left = None if scene.deadline is None else scene.deadline - time.monotonic()
                    await page.send_str(f'{{"left": {json.dumps(left)}, "scene": {self._draw(scene)}}}')

    @property
    def _night(self) -> bool:
        return self._scene is not None and self._scene.position.game.phase == "night"

    def _draw(self, scene: Scene) -> str:
        """Once for all pages."""
        if not self._drawn or self._drawn[0] is not scene:
            drawn = {"version": scene.version, "said": scene.said, "main": view.main(scene)}
            self._drawn = scene, json.dumps(drawn, separators=(",", ":"))
        return self._drawn[1]

    async def _tap(self, message: str) -> str:
        """Returns what to tell the tapper, if anything."""
        try:
            tap = json.loads(message)
            line, version = printable(str.strip(tap["line"])), tap["version"]
        except ValueError, KeyError, TypeError, RecursionError:
            return str(_PAGE["not_a_tap"])
        if len(line) > 2 * MAX_LINE:
            return str(_PAGE["too_long"].format(limit=MAX_LINE))
        async with self._one_tap:
            if not self._scene or version != self._scene.version:
                return str(_PAGE["stale"])
            if line:
                self._answered.clear()
                self._submit(line, self._scene.version)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._answered.wait(), _TAP_PATIENCE)
        return ""


async def _protect(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(
        {
            "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
            "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'; require-trusted-types-for 'script'",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
        }
    )
