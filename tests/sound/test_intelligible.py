"""The lines on which secrets depend can be made out. `scripts/check_voices.py` checks all the others too."""

import numpy as np
import pytest

from narrator.storage import models
from scripts import check_voices

ROLES = ("Merlin", "Percival", "Morgana", "Mordred", "Oberon", "Assassin")


@pytest.mark.parametrize(("voice", "least"), [(models.DEFAULT_VOICE, 0.95), ("system", 0.82)])
def test_night_lines_and_role_names_come_back_from_a_transcriber(voice, least):
    stored = sorted(check_voices.sentences(), key=len)
    lines = {line for line in stored if line.startswith("Everyone,")}
    lines |= {
        line for role in ROLES for line in [line for line in stored if role in line and "eyes" in line][:2]
    }
    assert len(lines) > 12
    heard = {line: check_voices.transcription(line, voice) for line in lines}
    assert np.mean([check_voices.score(*pair) for pair in heard.items()]) >= least, heard
    for line, words in heard.items():
        assert not ("open" in words.lower() and "open" not in line), (line, words)
