"""The child process that holds one sounddevice stream: `speaker|microphone NAME RATE FRAMES`, or `list`.

PortAudio reads its list of devices once, so every attempt to open one is a new process. Any error simply ends
it, and the parent starts another.
"""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from narrator.devices import worker
from narrator.devices.messages import STALL, Absent, Captured, Device, Kind, Opened, Written, choose, matching

LATENCY = 0.06  # seconds; the least that plays without gaps on a busy machine
SIDES: dict[Kind, str] = {"microphone": "input", "speaker": "output"}
Reply = Callable[[object], None]
Pieces = deque[tuple[int | None, bytes]]


def _devices(sd: Any) -> dict[Device, int]:
    found: dict[Device, int] = {}
    for index, device in enumerate(sd.query_devices()):
        for kind, side in SIDES.items():
            if device[f"max_{side}_channels"]:
                found.setdefault(Device(device["name"], kind, index == sd.default.device[side]), index)
    return found


def _open(sd: Any, kind: Kind, index: int, rate: int) -> Any:
    """Mono at our rate if the device takes it; else at its own rate, in stereo if need be."""
    stream = sd.RawOutputStream if kind == "speaker" else sd.RawInputStream
    device = sd.query_devices(index)
    own = int(device["default_samplerate"])
    latency = max(LATENCY, device[f"default_low_{SIDES[kind]}_latency"])
    for samplerate, channels in (rate, 1), (own, 1), (own, 2):
        with suppress(sd.PortAudioError):
            opened = stream(samplerate, device=index, channels=channels, dtype="int16", latency=latency)
            opened.start()
            return opened
    return None


def _converter(rate: int, channels: int, to_rate: int, to_channels: int) -> Callable[[bytes], bytes]:
    if (rate, channels) == (to_rate, to_channels):
        return bytes
    import numpy as np
    import soxr

    resampler = soxr.ResampleStream(rate, to_rate, 1, dtype="int16")

    def convert(data: bytes) -> bytes:
        mono = np.frombuffer(data, np.int16).reshape(-1, channels).mean(axis=1).astype(np.int16)
        return bytes(np.repeat(resampler.resample_chunk(mono), to_channels).tobytes())

    return convert


def _play(stream: Any, rate: int, frames: int, pieces: Pieces, reply: Reply) -> None:
    convert = _converter(rate, 1, int(stream.samplerate), stream.channels)
    last = time.time()  # the wall clock, because the monotonic one stops while the machine sleeps
    while abs(time.time() - last) < STALL:  # what was queued before a sleep must never play after it
        last = time.time()
        try:
            serial, samples = pieces.popleft()
        except IndexError:
            serial, samples = None, bytes(2 * frames)
        reply(Written(serial, time.monotonic()))
        if data := convert(samples):
            stream.write(data)


def _record(stream: Any, rate: int, frames: int, reply: Reply) -> None:
    convert = _converter(int(stream.samplerate), stream.channels, rate, 1)
    held, lost = b"", False
    while True:
        data, overflowed = stream.read(round(frames * stream.samplerate / rate))
        held, lost = held + convert(data), lost or overflowed
        while len(held) >= 2 * frames:
            reply(Captured(held[: 2 * frames], time.monotonic(), lost))
            held, lost = held[2 * frames :], False


def _serve(sd: Any, kind: Kind, name: str, rate: int, frames: int, pieces: Pieces, reply: Reply) -> None:
    devices = _devices(sd)
    device = choose(name, kind, list(devices))
    stream = device and _open(sd, kind, devices[device], rate)
    if not device or not stream:
        reply(Absent("refused" if device else "no_device"))
        return
    # Some devices take seconds to get going, and some that have gone still open. Wait until sound moves.
    if kind == "speaker":
        for _ in range(round(stream.latency * 100) + 4):
            stream.write(bytes(2 * stream.channels * int(stream.samplerate / 100)))
    else:
        stream.read(frames)
    reply(Opened(device.name, int(stream.samplerate), stand_in=not matching(name, kind, [device])))
    if kind == "speaker":
        _play(stream, rate, frames, pieces, reply)
    else:
        _record(stream, rate, frames, reply)


def main(job: str, name: str = "", rate: str = "", frames: str = "") -> None:
    pieces: Pieces = deque()
    reply = worker.connect(lambda piece: pieces.append(piece) if piece else pieces.clear())
    try:
        import sounddevice as sd
    except OSError:
        reply(Absent("no_library"))
        return
    if job == "list":
        reply(list(_devices(sd)))
    else:
        _serve(sd, cast(Kind, job), name, int(rate), int(frames), pieces, reply)


if __name__ == "__main__":
    worker.run(main)
