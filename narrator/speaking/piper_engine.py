"""The child process that holds a Piper voice, and answers each sentence with a sound file's bytes.

A new request cuts the one in hand short, so rendering ahead never delays a reply.
"""

import io
import json
import wave
from pathlib import Path
from queue import SimpleQueue

import numpy as np
import onnxruntime
from piper_tts import PiperConfig, PiperVoice

from narrator.devices import memory, worker

# Less than Piper's own 0.667 and 0.8: a steadier delivery, with fewer slurred words.
NOISE, RHYTHM_NOISE = 0.3, 0.1


def _load(model: str) -> PiperVoice:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other core is listening
    options.enable_cpu_mem_arena = False  # or the longest sentence's memory is held for good
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text("utf-8")))
    return PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), config)


def _say(voice: PiperVoice, text: str, speed: float, options: onnxruntime.RunOptions) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
        for phonemes in voice.phonemize(text):
            ids = voice.phonemes_to_ids(phonemes)
            inputs = {
                "input": np.array([ids], np.int64),
                "input_lengths": np.array([len(ids)], np.int64),
                "scales": np.array([NOISE, 1 / speed, RHYTHM_NOISE], np.float32),
            }
            samples = voice.session.run(None, inputs, options)[0].ravel()
            sound.writeframes((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
    return file.getvalue()


def main(model: str) -> None:
    requests: SimpleQueue[tuple[int, str, float, onnxruntime.RunOptions]] = SimpleQueue()
    latest = onnxruntime.RunOptions()

    def accept(request: tuple[int, str, float]) -> None:
        nonlocal latest
        latest.terminate = True
        latest = onnxruntime.RunOptions()
        requests.put((*request, latest))

    reply = worker.connect(accept)
    voice = _load(model)
    _say(voice, "A.", 1, onnxruntime.RunOptions())  # the first run is slow
    while True:
        if requests.empty():
            memory.hand_back()
        serial, text, speed, options = requests.get()
        try:
            reply((serial, _say(voice, text, speed, options)))
        except Exception:
            if not options.terminate:
                raise


if __name__ == "__main__":
    worker.run(main)
