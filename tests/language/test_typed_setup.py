"""Players, seats, roles and the wake word as people type them."""

import pytest

from narrator.dialogue.language import find_seat, name_clashes, read_extras, read_players, strip_wake
from narrator.game.illegal import Illegal

FIVE = ("Ann", "Bo", "Cy", "Di", "Ed")


@pytest.mark.parametrize(
    ("text", "players"),
    [
        (" 7 ", 7),
        ("７", 7),
        ("seven players", 7),
        ("12", 12),
        ("Ann,Bo,Cy,Di,Ed", FIVE),
        ("Ann, Bo, Cy, Di, and Ed.", FIVE),
        ("Ann Bo  Cy Di and Ed", FIVE),
        ("\ufeffAnn\r\nBo\r\nCy\r\n\r\nDi\r\nEd\r\n", FIVE),
        ("Ann；Bo、Cy，Di;Ed,", FIVE),
        ("Ann\tBo\tCy\tDi\tEd", FIVE),
        ("Ann and Bo and Cy & Di and Ed", FIVE),
        ("Mary  Jane, Mary, O’Brien, Andy, Sam B.", ("Mary Jane", "Mary", "O’Brien", "Andy", "Sam B.")),
        ("Jose\u0301, Jose, 小明, 晓明, प्रिया", ("José", "Jose", "小明", "晓明", "प्रिया")),
    ],
)
def test_players(text, players):
    assert read_players(text) == players


@pytest.mark.parametrize(
    ("text", "reason", "details"),
    [
        ("Ann, " + "o" * 41, "name_too_long", {"limit": 40}),
        ("Ann, B\x1b[2Jo", "name_unusable", {"name": "B[2Jo"}),
        ("Ann, 42", "name_unusable", {"name": "42"}),
        ("Ann, Bo, ANN", "same_name", {"name": "ANN"}),
    ],
)
def test_names_that_cannot_be_used(text, reason, details):
    with pytest.raises(Illegal) as refused:
        read_players(text)
    assert (refused.value.reason, refused.value.details) == (reason, details)


@pytest.mark.parametrize(
    ("text", "seat"),
    [
        *[("josé", 1), ("JOSE", 2), ("mary jane", 3), ("Mary", 4), ("晓明", 6), ("प्रिया", 7), ("2", 2)],
        *[("seat four", 4), ("xiaoming", None), ("8", None), ("0", None), ("Zoe", None), ("", None)],
    ],
)
def test_find_seat(text, seat):
    assert find_seat(text, ("José", "Jose", "Mary Jane", "Mary", "小明", "晓明", "प्रिया")) == seat


@pytest.mark.parametrize(
    ("text", "add", "remove"),
    [
        ("Percival, MORGANA;assassin", "percival morgana", ""),
        (
            "梅林，派西维尔、莫甘娜莫德雷德 奥伯伦 刺客 忠臣 爪牙",
            "merlin percival morgana mordred oberon",
            "",
        ),
        ("classic,no-oberon", "classic", "oberon"),
        ("basic no_merlin", "basic", "merlin"),
        ("Lady of the Lake + targeting", "lady targeting", ""),
        ("lancelot", "good_lancelot", ""),
        ("lancelot-variant-1,lancelot-big-box", "lancelot_variant_1 lancelot_big_box", ""),
        ("lancelot_variant_2 untrustworthy-servant", "lancelot_variant_2 untrustworthy_servant", ""),
        ("lovers", "tristan", ""),
        ("", "", ""),
    ],
)
def test_extras(text, add, remove):
    assert read_extras(text) == (tuple(add.split()), tuple(remove.split()))


@pytest.mark.parametrize(
    ("word", "nearest"), [("Percivel", "percival"), ("gandalf", None), ("甘道夫", None), ("um", None)]
)
def test_an_unknown_extra_is_named(word, nearest):
    with pytest.raises(Illegal) as refused:
        read_extras(f"morgana,{word}")
    assert refused.value.details == {"word": word, "nearest": nearest}


@pytest.mark.parametrize(
    ("text", "wake", "rest"),
    [
        ("Hey Narrator, two fails", "narrator", "two fails"),
        ("two fails, narrator.", "narrator", "two fails"),
        ("two fails, narrator?", "narrator", "two fails?"),
        ("narrator", "narrator", ""),
        ("OK game master: undo", "Game Master", "undo"),
        ("hey host undo", "hey host", "undo"),
        ("the narrator is wrong", "narrator", "the narrator is wrong"),
        ("narrators undo", "narrator", "narrators undo"),
    ],
)
def test_strip_wake(text, wake, rest):
    assert strip_wake(text, wake) == rest


ALIKE = """
Jon/John Sean/Shawn Mary/Marie Sara/Sarah Chris/Kris Ann/Anne Stephen/Steven Katie/Katy Philip/Filip
Lee/Li Geoff/Jeff Claire/Clare Eric/Erik Mark/Marc Zoe/Zoë Kate/Cait Alan/Allen Brian/Bryan
Megan/Meghan 小明/晓明 Sophia/Sofia Carl/Karl Aiden/Aidan Lucy/Lucie Nick/Nic Hannah/Hana Rachel/Rachael
Catherine/Kathryn
"""


@pytest.mark.parametrize("pair", ALIKE.split())
def test_names_that_sound_alike(pair):
    first, second = pair.split("/")
    assert name_clashes([first, second], "narrator") == [(second, first)]


def test_names_that_sound_like_the_game():
    clashes = name_clashes(["Merlin", "Faye-L", "Tu", "Noe", "Komputer"], "computer")
    assert [sound for _, sound in clashes] == ["Merlin", "fail", "two", "no", "computer"]


def test_ordinary_names_do_not_clash():
    names = """
    Alice Ben Carol David Emma Frank Grace Priya Mateo Xiaoming Oluwaseun Kayleigh Tariq Yuki Will May
    Hope Mark Dan Don Tom Tim Sam Kim Jim Jan Jane Joan John Mike Max Nina Noah Nora Neil Paul Phil Pete
    Pat Ali Amy Ana Ian Ivy Eve Leo Liam Luke Lucy Mia Maya Omar Owen Raj Rob Rose Ryan Sue Ted Tina Wei
    Yan Zack Chen Fatima Hugo Iris Jack Julia Julie Maria Mario Morgan Martin Evan Eva Tony Toby Nate
    Fred Faye Seth Todd Joe Jo-Ann Dave Steve Andy Andrew
    """
    assert name_clashes([*names.split(), "", ""], "narrator") == []
