"""How fast the table page and the history are.

- Page: from a line typed to the real narrator until the last of ten connections has the change, and
  until headless Chromium has drawn it. Ten pages here share the cores that ten phones would each have.
- Loop: the time from a typed line to its reply, with no page, and with ten pages being fed.
- History: the whole command, start-up included, over 10,000 games in one save and in 10,000 saves.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
from playwright.sync_api import sync_playwright

from narrator.game.evening import Deal, Entry
from narrator.game.moves import Assassination, Cast, Dawn, Quest, StartNight, Team, Vote
from narrator.game.roles import classic
from narrator.game.table import Table
from narrator.storage.journal import Journal

NARRATOR = [sys.executable, "-c", "import sys; from narrator.cli import main; sys.exit(main())"]
NAMES = ("Alice", "Ben", "Carol", "Dmitri", "Emma", "Farid", "Grace", "Hugo", "Ines", "Jonas")
PAGES = 10
GAMES = 10_000
CHROMIUM_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
# A task queued from an animation frame runs once that frame is drawn.
_WATCH = """() => new MutationObserver(() => {
    window.changed = Date.now();
    window.drawn = new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(Date.now()))));
}).observe(document.querySelector("main"), { attributeFilter: ["data-version"] })"""


def callouts() -> Iterator[str]:
    """A long game: four quests, each on its third proposal."""
    for size, cards in ((3, "no fails"), (4, "one fail"), (4, "no fails"), (5, "two fails")):
        for vote in ("four approve, six reject", "two approve, eight reject", "Ben and Emma rejected"):
            yield from (f"the team is {', '.join(NAMES[:size])}", vote)
        yield cards


class Narrator:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self.address: str = json.loads(self._output.readline()).get("page", "")
        self.type("start the night")

    def type(self, line: str) -> float:
        began = time.perf_counter()
        print(line, file=self._input, flush=True)
        reply = self._output.readline()
        took = time.perf_counter() - began
        assert json.loads(reply)["means"], reply
        return took


@contextmanager
def narrator(*flags: str) -> Iterator[Narrator]:
    with tempfile.TemporaryDirectory() as home:
        command = [*NARRATOR, "play", "--text", "--json", "--players", ",".join(NAMES), *flags]
        pipe, environment = subprocess.PIPE, os.environ | {"NARRATOR_HOME": home}
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:
            yield Narrator(process)


def report(what: str, seconds: list[float]) -> None:
    median, late = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(
        f"{what}: median {median * 1000:.1f} ms, 95th percentile {late * 1000:.1f} ms ({len(seconds)} runs)"
    )


def _in_chromium(count: int) -> tuple[list[float], list[float]]:
    changed, drawn = [], []
    with narrator("--page", "0") as host, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_OFFLINE)
        pages = [browser.new_page(viewport={"width": 390, "height": 700}) for _ in range(count)]
        for each in pages:
            each.goto(host.address)
            each.wait_for_selector(".seat")
            each.evaluate(_WATCH)
        for line in callouts():
            began = time.time()
            host.type(line)
            time.sleep(0.5 + count / 20)  # asking the pages sooner would slow them
            times = [each.evaluate("async () => [window.changed, await window.drawn]") for each in pages]
            assert min(at for at, _ in times) / 1000 > began, "a page missed a change"
            changed.append(max(at for at, _ in times) / 1000 - began)
            drawn.append(max(at for _, at in times) / 1000 - began)
    return changed, drawn


def page() -> None:
    report("A change reaches ten connections", asyncio.run(_on_sockets(PAGES))[1])
    report("One page has drawn it", _in_chromium(1)[1])
    changed, drawn = _in_chromium(PAGES)
    report("Ten pages on this one machine hold it", changed)
    report("Ten pages on this one machine have drawn it", drawn)


async def _on_sockets(pages: int) -> tuple[list[float], list[float]]:
    """The time to each reply, and until every connection has the new scene."""

    async def scene(line: aiohttp.ClientWebSocketResponse, showing: str) -> None:
        while showing not in await line.receive_str():
            pass

    replied, reached = [], []
    with narrator(*(["--page", "0"] if pages else [])) as host:
        async with aiohttp.ClientSession() as session:
            lines = [await session.ws_connect(f"{host.address}live") for _ in range(pages)]
            for callout in callouts():
                await asyncio.sleep(0.15)
                began = time.perf_counter()
                replied.append(host.type(callout))
                await asyncio.gather(*(scene(line, f'["q",{{}},"{callout}"]') for line in lines))
                reached.append(time.perf_counter() - began)
    return replied, reached


def loop() -> None:
    times: dict[int, list[float]] = {0: [], PAGES: []}
    for pages in [*times] * 3:
        times[pages] += asyncio.run(_on_sockets(pages))[0]
    report("A reply with no page", times[0])
    report("A reply with ten pages", times[PAGES])


def _one_game(folder: Path) -> tuple[bytes, bytes, int]:
    """The header and the lines of a real save, and how many entries those are."""
    table = Table(NAMES, classic(len(NAMES)))
    game: list[Entry] = [Deal(table, 1), StartNight(), Dawn()]
    for size, fails in ((3, 0), (4, 1), (4, 0), (5, 2), (5, 0)):
        team = Team(tuple(range(1, size + 1)))
        game += [team, Vote(False, 4), team, Vote(True, 8, (2, 5)), Quest(not fails, fails)]
    game += [Assassination(2, False), Cast(tuple(enumerate(table.deck, 1)))]
    journal = Journal(folder / "sample", "narrator")
    journal.add(*game)
    journal.close()
    header, _, lines = journal.path.read_bytes().partition(b"\n")
    return header + b"\n", lines, len(game)


def history() -> None:
    for files in (1, GAMES):
        with tempfile.TemporaryDirectory() as home:
            header, lines, entries = _one_game(Path(home))
            (folder := Path(home, "games")).mkdir()
            games = [
                lines.replace(b'"game": 0', b'"game": %d' % (at * entries)) for at in range(GAMES // files)
            ]
            for number in range(files):
                (folder / f"{number}.jsonl").write_bytes(header + b"".join(games))
            for arguments in ([], ["wins"], ["players"], ["5000"], ["--json"]):
                times = []
                for _ in range(5):
                    began, command = time.perf_counter(), [*NARRATOR, "history", *arguments]
                    said = subprocess.check_output(command, env=os.environ | {"NARRATOR_HOME": home})
                    times.append(time.perf_counter() - began)
                    assert arguments == ["5000"] or b"%d" % GAMES in said
                report(f"{' '.join(['history', *arguments])}, {files} saves", times)


def main() -> None:
    parts = {part.__name__: part for part in (page, loop, history)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="?", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
