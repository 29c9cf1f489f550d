"""Every scene in real Chromium: nothing spills or overlaps, night is dark, and names stay text."""

from contextlib import closing
from dataclasses import replace
from itertools import combinations, count

import pytest

from narrator.display.page import Page
from narrator.game.moves import Team, Vote
from narrator.game.table import Table
from tests.display.scenes import LONG, after, dawn, scene, scenes
from tests.display.tools import LAPTOP, PHONE, open_sheet

HOSTILE = (
    "<img src=x onerror=alert(1)>",
    "</script><script>alert(1)</script>",
    "{0} $& {leader}",
    '"&amp;',
    "901",
)
_versions = count(1)


@pytest.fixture
def display():
    sent = []
    with closing(Page(lambda line, version=None: sent.append(line), lambda: 0.5, 0, False)) as display:
        display.sent = sent
        display.show(replace(scenes()["count"], version=0))
        yield display


def show(display, page, scene):
    version = next(_versions)
    display.show(replace(scene, version=version))
    page.wait_for_selector(f"main[data-version='{version}']")


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


@pytest.mark.parametrize(
    "size", [PHONE, LAPTOP, {"width": 320, "height": 568}, {"width": 820, "height": 1100}], ids=str
)
def test_every_scene_fits(display, visit, size):
    page = visit(display.address, size)
    tables = {players: scene(dawn(Table(LONG[:players]))) for players in range(5, 11)}
    for name, each in (scenes() | tables).items():
        show(display, page, each)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
        assert not any(
            overlap(*pair) for pair in combinations(boxes(page, ".plaque, .disc, .step, .label"), 2)
        ), name
        assert all(box["height"] >= 44 or not box["height"] for box in boxes(page, "button.tap")), name
        if size == LAPTOP:
            assert page.evaluate("document.documentElement.scrollHeight") <= size["height"], name


def test_night_is_dark_even_with_the_sheet_open(display, visit):
    page = visit(display.address, PHONE)
    show(display, page, scenes()["deal"])
    open_sheet(page)
    show(display, page, scenes()["night"])
    assert page.inner_text("body").split()[:2] == ["Night", "Everyone,"]
    assert page.locator("button:visible").all_inner_texts() == ["Stop the night"]
    colours = page.eval_on_selector_all(
        "html, body, main, main *:not(.icon)",
        "all => all.map(each => getComputedStyle(each).backgroundColor)",
    )
    assert set(colours) == {"rgb(0, 0, 0)", "rgba(0, 0, 0, 0)"}


def test_names_stay_text(display, visit):
    page = visit(display.address)
    game = after(dawn(Table(HOSTILE)), Team((1, 2)), Vote(False, 2, (1, 2, 3)))
    show(display, page, scene(game, HOSTILE[0], heard=HOSTILE[1], notice=HOSTILE[0]))
    assert page.locator(".name").all_text_contents() == list(HOSTILE)
    assert HOSTILE[1] in page.inner_text("h1")
    page.click("[data-seat='3']")
    page.click("[data-seat='5']")
    page.click(".send")
    open_sheet(page)
    assert page.locator("img, main script, dialog script").count() == 0
    page.get_by_label("Type anything").fill(HOSTILE[2])
    page.keyboard.press("Enter")
    for _ in range(200):
        if len(display.sent) < 2:
            page.wait_for_timeout(50)
    assert display.sent == ["the team is seats 3 and 5", HOSTILE[2]]
