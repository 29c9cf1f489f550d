"""A virtual room for tests and benchmarks: a private PulseAudio server whose speaker feeds its microphone.

A program started with `room.environment` plays into the room and hears all that is played there, itself
included. Linux only.
"""

import os
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

RECORDING_RATE = 16_000
_RAW = ("--raw", "--format=float32le", "--channels=1")


class Room:
    def __init__(self, prompt: bool = True) -> None:
        """Unless `prompt`, it takes up to two seconds to start a stream, as a plain null sink does."""
        self._sink = f"module-null-sink sink_name=room norewinds={int(prompt)}"

    def __enter__(self) -> Self:
        self._temporary = tempfile.TemporaryDirectory(prefix="room")  # a short path: it holds a socket
        self.folder = Path(self._temporary.name)
        # ALSA reads this file alone, so no real sound card is ever opened.
        self._alsa = self.folder / "alsa.conf"
        self.offer()
        self.variables = {
            "PULSE_SERVER": f"unix:{self.folder / 'socket'}",
            "ALSA_CONFIG_PATH": str(self._alsa),
        }
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.shut()
        self._temporary.cleanup()

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | self.variables

    def offer(self, *devices: str, default: str = "type pulse") -> None:
        """Set the ALSA devices that programs find."""
        self._alsa.write_text("\n".join([f"pcm.default {{ {default} }}", *devices]))

    def device(self, name: str) -> str:
        """This room as a device that another room can offer."""
        return f'pcm.{name} {{ type pulse server "{self.variables["PULSE_SERVER"]}" }}'

    def open(self) -> None:
        """Start the server, as if speaker and microphone were plugged in."""
        socket = self.folder / "socket"
        socket.unlink(missing_ok=True)
        modules = (
            self._sink,
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        )
        self._server = subprocess.Popen(
            [
                "pulseaudio",
                "-n",
                "--daemonize=no",
                "--exit-idle-time=-1",
                "--use-pid-file=no",
                "--disable-shm",
            ]
            + [f"--load={module}" for module in modules],
            env=os.environ | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self.folder)),
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 30
        while not socket.exists():
            if time.monotonic() > deadline or self._server.poll() is not None:
                raise RuntimeError("PulseAudio did not start")
            time.sleep(0.02)

    def shut(self) -> None:
        """Kill the server, as if both were pulled out."""
        self._server.kill()
        self._server.wait()

    def control(self, *arguments: str) -> None:
        subprocess.run(["pactl", *arguments], env=self.environment, check=True)

    def play(self, samples: NDArray[np.float32], rate: int) -> None:
        """Sound from the table. Returns when it is over."""
        command = ["pacat", *_RAW, f"--rate={rate}", "--latency-msec=100"]
        subprocess.run(command, input=samples.astype(np.float32).tobytes(), env=self.environment, check=True)


class Recording:
    """All that sounds in the room from `with` on, at RECORDING_RATE."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._data = bytearray()

    def __enter__(self) -> Self:
        command = ["parec", *_RAW, f"--rate={RECORDING_RATE}", "--latency-msec=20", "--device=room.monitor"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, env=self._room.environment)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        while not self._data and self._reader.is_alive():
            time.sleep(0.01)
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._reader.join()
        self._process.wait()

    @property
    def seconds(self) -> float:
        return len(self._data) / 4 / RECORDING_RATE

    def since(self, seconds: float = 0.0) -> NDArray[np.float32]:
        return np.frombuffer(self._data[4 * round(seconds * RECORDING_RATE) :], np.float32)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while data := stream.read(640):
                self._data += data
