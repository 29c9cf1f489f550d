"""The full-screen terminal: `screen` draws the board, and prompt_toolkit runs it in its own thread."""

import contextlib
import threading
from collections.abc import Callable

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.widgets import TextArea

from narrator.dialogue.language import examples
from narrator.display import qr as qr_code
from narrator.display.scene import Level, Scene, Submit
from narrator.display.screen import Frame, screen
from narrator.display.words import WORDS

_REFRESH = 0.2  # for the microphone's level and the timer


class Terminal:
    def __init__(
        self, submit: Submit, level: Level, on_quit: Callable[[], None], page: str | None, qr: bool
    ) -> None:
        self._submit, self._level, self._page = submit, level, page
        self._qr = qr_code.text(page) if page and qr else None
        self._qr_wanted: bool | None = None  # until Tab is pressed, it shows while people sit down
        self._scene: Scene | None = None
        self._hints: tuple[Scene | None, tuple[str, ...]] = None, ()
        self._turned = 0
        self._line = TextArea(height=1, multiline=False, prompt=WORDS["terminal"]["prompt"], wrap_lines=False)
        self._line.accept_handler = self._enter
        board = Window(FormattedTextControl(self._draw))
        self._app: Application[None] = Application(
            Layout(HSplit([board, self._line], style=self._backdrop), focused_element=self._line),
            key_bindings=self._keys(on_quit),
            full_screen=True,
            refresh_interval=_REFRESH,
        )
        self._started = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(on_quit,), name="terminal", daemon=True)
        self._thread.start()

    def show(self, scene: Scene) -> None:
        if self._scene and scene.said != self._scene.said:
            self._turned = 0
        self._scene = scene
        self._app.invalidate()

    def close(self) -> None:
        """Gives the terminal back as it was."""
        self._started.wait(timeout=2)
        if loop := self._app.loop:
            with contextlib.suppress(RuntimeError):  # it has just ended by itself
                loop.call_soon_threadsafe(lambda: self._app.is_done or self._app.exit())
        self._thread.join(timeout=2)

    def _run(self, on_quit: Callable[[], None]) -> None:
        try:
            self._app.run(pre_run=self._started.set, handle_sigint=False, set_exception_handler=False)
        except EOFError, OSError:  # the window was closed
            on_quit()
        finally:
            self._started.set()

    def _keys(self, on_quit: Callable[[], None]) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        @keys.add("c-d")
        def _quit(event: KeyPressEvent) -> None:
            on_quit()

        @keys.add("tab")
        def _toggle_qr(event: KeyPressEvent) -> None:
            self._qr_wanted = not self._showing_qr()

        @keys.add("pageup")
        @keys.add("pagedown")
        def _turn(event: KeyPressEvent) -> None:
            self._turned += 1 if event.key_sequence[0].key == "pagedown" else -1

        @keys.add("<bracketed-paste>")
        def _paste(event: KeyPressEvent) -> None:
            """Names pasted one to a line stay apart."""
            lines = (line.strip() for line in event.data.splitlines())
            event.current_buffer.insert_text(WORDS["comma"].join(filter(None, lines)))

        return keys

    def _enter(self, typed: Buffer) -> bool:
        if typed.text.strip():
            self._submit(typed.text)
        return False

    def _phase(self) -> str:
        return self._scene.position.game.phase if self._scene else "setup"

    def _showing_qr(self) -> bool:
        wanted = self._phase() in ("setup", "deal") if self._qr_wanted is None else self._qr_wanted
        return wanted and self._qr is not None

    def _backdrop(self) -> str:
        return "bg:#000000" if self._phase() == "night" else ""

    def _draw(self) -> StyleAndTextTuples:
        if (scene := self._scene) is None:
            return []
        if self._hints[0] is not scene:
            self._hints = scene, tuple(examples(scene.position))
        rows, columns = self._app.output.get_size()
        frame = Frame(
            columns,
            rows - 1,
            self._level(),
            self._hints[1],
            self._page,
            self._qr,
            self._showing_qr(),
            self._turned,
        )
        return [part for line in screen(scene, frame) for part in (*line, ("", "\n"))]
