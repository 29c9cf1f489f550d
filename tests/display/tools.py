"""A real narrator in its own process, and a real browser."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from scripts.bench_display import CHROMIUM_OFFLINE, NARRATOR

PHONE, LAPTOP = {"width": 390, "height": 700}, {"width": 1366, "height": 690}


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "These tests need chromium on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_OFFLINE)
        yield browser
        browser.close()


def open_sheet(page):
    page.get_by_role("button", name="More", exact=True).click()
    page.wait_for_selector("dialog[open]")


class Narrator:
    """`narrator play --text --json`."""

    def __init__(self, *flags):
        self.process = subprocess.Popen(
            [*NARRATOR, "play", "--text", "--json", *map(str, flags)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        self.address = json.loads(self.process.stdout.readline()).get("page")

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    @property
    def state(self):
        return self.type("what's the score")["state"]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()
