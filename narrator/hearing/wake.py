"""Signs that the wake word itself was said to the narrator, and not "generator" or "ask the narrator"."""

from narrator import locales
from narrator.hearing.kaldi import Vosk
from narrator.hearing.spelling import Words
from narrator.hearing.tape import Tape

Features = dict[str, float]


def lead_in(tape: Tape, start: float, end: float) -> Features:
    """Whoever addresses the narrator begins with the wake word, and pauses a little after it."""
    word = tape.level(start, end, 70)
    before = {
        "before": tape.level(start - 0.3, start - 0.06, 30),
        "just_before": tape.level(start - 0.15, start, 75),
        "after": tape.level(end - 0.06, end + 0.15, 15),
    }
    return {name: min(max(level - word, -20), 3) / 10 for name, level in before.items()}


def against_any_word(vosk: Vosk, tape: Tape, wake: Words, start: float, end: float) -> Features:
    """How the wake word fares against Vosk's whole vocabulary."""
    sound = tape.sound(start - 0.3, end + 0.15)
    greetings = locales.load("hearing")["greetings"].split()
    any_words, any_score = vosk.best(sound)
    words, score = vosk.best(sound, (wake, *((greeting, *wake) for greeting in greetings)))
    greeted = words[:1] != wake[:1] and words[:1] == any_words[:1]
    return {
        "vosk_any_word": min(max(score - any_score, -20), 8) / 4,
        "vosk_any_word_agrees": set(wake) <= set(any_words),
        "vosk_greeted": greeted,
    }
