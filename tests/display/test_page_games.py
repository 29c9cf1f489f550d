"""Real Chromium against the real narrator."""

import json
import socket
import subprocess

from playwright.sync_api import expect

from tests.display.tools import NARRATOR, PHONE, open_sheet

expect.set_options(timeout=20_000)
FIVE = ("--players", "Alice,Ben,Carol,Dan,Emma", "--first-leader", "1", "--page", "0")


def button(page, label):
    within = page.locator("dialog[open]") if page.locator("dialog[open]").count() else page
    return within.get_by_role("button", name=label, exact=True).first


def tap(page, label, twice=False):
    """Taps, and waits for the game to move on."""
    version = page.get_attribute("main", "data-version")
    target = button(page, label) if isinstance(label, str) else label
    target.click()
    if twice:
        target = page.locator("[data-armed]")
        page.wait_for_timeout(500)
        assert page.get_attribute("main", "data-version") == version
        target.click()
    expect(page.locator("main")).not_to_have_attribute("data-version", version)


def pick(page, *seats):
    for seat in seats:
        page.click(f".seats [data-seat='{seat}']")
    tap(page, page.locator("[data-ring] .send"))


def unfold(page, title, within="main"):
    page.locator(f"{within} summary", has_text=title).first.click()


def shows(page, headline):
    expect(page.locator("h1")).to_contain_text(headline)


def test_a_whole_game_by_taps_with_a_second_page_following(start, visit):
    narrator = start("--page", 0, "--first-leader", 1)
    phone, laptop = visit(narrator.address, PHONE), visit(narrator.address)

    def follows(headline):
        shows(laptop, headline)
        expect(laptop.locator(".stage")).to_have_text(phone.locator(".stage").text_content())

    tap(phone, "5")
    phone.get_by_label("Names, clockwise").first.fill("Alice, Ben, Carol, Dan, Zoë")
    tap(phone, "Seat them")
    tap(phone, "No")
    tap(phone, "Play by the rulebook")
    tap(phone, "Use the suggested roles")
    follows("Deal the cards")
    tap(phone, "Start the night")
    follows("Alice picks a team of 2")

    pick(phone, 1, 2)
    expect(laptop.locator(".is-team .name")).to_have_text(["Alice", "Ben"])
    pick(phone, 3, 4, 5)
    follows("Ben picks a team of 2")
    expect(laptop.locator(".step.taken")).to_have_count(1)
    expect(laptop.locator(".grid tbody .rejected")).to_have_count(3)
    pick(phone, 2, 5)
    tap(phone, "4–1")
    tap(phone, "2 Fails")
    expect(laptop.locator(".spot.failed")).to_have_count(1)
    tap(phone, "Undo")
    tap(phone, "No Fails")
    follows("Carol picks a team of 3")
    for cards in ("1 Fail", "No Fails", "No Fails"):
        tap(phone, "Approved")
        tap(phone, cards)
    follows("Keep your cards hidden")
    pick(phone, 4)
    tap(phone, "Merlin survived", twice=True)
    follows("Good wins")
    unfold(phone, "Merlin")
    tap(phone, "Ben")
    expect(laptop.locator(".seat").nth(1)).to_contain_text("Merlin")

    state = narrator.state
    assert (state["results"], state["reason"]) == ([True, False, True, True], "merlin_survived")
    (game,) = json.loads(subprocess.check_output([*NARRATOR, "history", "--json"]))["games"]
    assert (game["winner"], game["cast"], game["players"][4]) == ("good", {"2": "merlin"}, "Zoë")
    tap(phone, "New game")
    follows("Deal the cards")


def test_the_modules_by_taps(start, visit):
    narrator = start(
        *(
            "--players",
            10,
            "--first-leader",
            1,
            "--page",
            0,
            "--roles",
            "revealer,untrustworthy_servant,tristan",
        ),
        *("--with", "lady,targeting,excalibur,lancelot_variant_1"),
    )
    page = visit(narrator.address)
    tap(page, "Start the night")
    tap(page, "2")
    pick(page, 1, 2, 3, 4)
    tap(page, page.locator(".controls").get_by_role("button", name="Seat 3").first)
    tap(page, "Approved")
    tap(page, "Nobody's")
    tap(page, "1 Fail")
    for label in ("1", "Approved", "1 Fail"):
        tap(page, label)
    shows(page, "The Revealer")
    pick(page, 4)
    shows(page, "Lady of the Lake")
    expect(page.locator(".seats [data-seat='10']")).to_have_count(0)
    pick(page, 5)
    tap(page, "Evil")
    tap(page, "Switch")
    expect(page.locator(".facts li")).to_have_text(
        ["Seat 10 checked Seat 5 and claims Evil", "Loyalty cards: quest 3 Switch"]
    )
    for label in ("4", "Approved", "1 Fail", "Skip this step", "Blank", "Approved", "No Fails"):
        tap(page, label)
    for label in ("Skip this step", "Blank", "Approved", "No Fails"):
        tap(page, label)
    pick(page, 7)
    tap(page, "Wrong guess")
    pick(page, 2, 9)
    tap(page, "Both lovers found", twice=True)
    assert narrator.state["reason"] == "lovers_assassinated"


def test_repairs_questions_and_timers_from_the_sheet(start, visit):
    narrator = start(*FIVE)
    page = visit(narrator.address, PHONE)
    for line in ("start the night", "team approved", "no fails"):
        narrator.type(line)
    shows(page, "Quest 2")

    open_sheet(page)
    unfold(page, "Quest 1: its cards", "dialog")
    tap(page, "1 Fail")
    assert narrator.state["results"] == [False]

    open_sheet(page)
    unfold(page, "Rename a player", "dialog")
    page.locator("dialog").get_by_label("Ben", exact=True).fill("Benjamin")
    page.keyboard.press("Enter")
    shows(page, "Benjamin picks")

    open_sheet(page)
    button(page, "2 min").click()
    expect(page.get_by_role("timer")).to_contain_text("1:5")
    button(page, "Stop the timer").click()
    expect(page.get_by_role("timer")).to_have_count(0)

    open_sheet(page)
    page.get_by_label("Type anything").fill("who is the next leader")
    narrator.type("the team is Alice, Carol and Dan")  # what is half typed outlives a change
    shows(page, "Vote on the team")
    page.keyboard.press("Enter")
    expect(page.locator(".heard")).to_contain_text("who is the next leader")
    expect(page.locator(".said")).to_contain_text("Carol")


def test_a_speaking_round(start, visit):
    narrator = start(*FIVE, "--rules", "chinese")
    page = visit(narrator.address)
    tap(page, "Start the night")
    pick(page, 1, 2)
    for speaker in ("Alice", "Emma", "Dan"):
        expect(page.locator(".is-speaker .name")).to_have_text(speaker)
        tap(page, "Next speaker")


def test_by_keyboard_and_screen_reader(start, visit):
    narrator = start(*FIVE)
    narrator.type("start the night")
    page = visit(narrator.address)
    for key in ("Tab", "Space", "Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    shows(page, "Vote on the team")
    assert narrator.type("who is on the team")["state"]["team"] == [1, 3]
    expect(page.locator("[aria-live]")).to_contain_text("Carol")
    expect(page.locator("h1")).to_be_focused()  # not lost with the button

    narrator.type("Ben rejected")
    narrator.type("one fail")
    shows(page, "Quest 2")
    spoken = page.locator("main").aria_snapshot()
    for fact in ("Quest 1 team of 2, failed", "2 Ben leader", "Rejections 0 of 5", 'row "Ben rejected"'):
        assert fact in spoken


def test_a_double_tap_counts_once(start, visit):
    narrator = start(*FIVE)
    narrator.type("start the night")
    page = visit(narrator.address)
    # The second tap comes just after the board has moved on, so the version alone would let it pass.
    page.evaluate("""() => new Promise((done) => {
        const rejected = () => document.querySelector("[data-line='the team is rejected']");
        new MutationObserver((_, observer) => { observer.disconnect(); rejected().click(); done(); })
            .observe(document.querySelector("main"), { attributeFilter: ["data-version"] });
        rejected().click();
    })""")
    button(page, "Repeat").click()
    expect(page.locator(".heard")).to_contain_text("repeat")
    assert narrator.state["rejections"] == 1


def test_a_page_finds_a_restarted_narrator(start, visit, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        flags = ("--save", tmp_path / "game.jsonl", "--page", probe.getsockname()[1])
    first = start(*FIVE, *flags)
    first.type("start the night")
    page = visit(first.address)
    first.close()
    expect(page.locator("#offline")).to_be_visible()
    second = start(*flags)
    assert second.address == first.address
    second.type("team rejected")
    shows(page, "Ben picks")
    expect(page.locator("#offline")).to_be_hidden()
    tap(page, "Rejected")
    assert second.state["rejections"] == 2
