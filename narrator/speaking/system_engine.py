"""The child process that says one sentence with pyttsx3, and replies with the sound file's bytes.

One sentence only, because on Windows an engine falls silent after its first. It writes to a file, since the
game plays all sound itself.
"""

import sys
import tempfile
import time
from pathlib import Path
from queue import SimpleQueue

from narrator.devices import worker

ESPEAK = sys.platform not in ("darwin", "win32")
WORDS_A_MINUTE = 148 if ESPEAK else 175  # each gives about the pace of the Piper voices


def main() -> None:
    requests: SimpleQueue[tuple[int, str, float]] = SimpleQueue()
    reply = worker.connect(requests.put)
    import pyttsx3

    engine = pyttsx3.init()
    if ESPEAK:
        engine.setProperty("voice", "en-us")  # transcribed better than its default
    serial, text, speed = requests.get()
    engine.setProperty("rate", round(WORDS_A_MINUTE * speed))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        engine.save_to_file(text, str(path))
        if ESPEAK:  # runAndWait would return early, and may cancel the rate that eSpeak has queued
            engine.startLoop()
        else:
            engine.runAndWait()
        while not (sound := path.read_bytes() if path.exists() else b""):
            time.sleep(0.01)
    reply((serial, sound))


if __name__ == "__main__":
    worker.run(main)
