"""The models: where each lies, and how a missing one is downloaded.

`find` only looks at file sizes, so a start costs nothing and touches no network. A download goes to a
staging folder, is checked against its SHA-256 and is then renamed into place, so a model is whole or absent.
"""

import errno
import hashlib
import os
import shutil
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from narrator import locales
from narrator.errors import UserError
from narrator.storage import folders

DEFAULT_VOICE = "ljspeech"
TIMEOUT = (10, 60)  # seconds to connect, and between two pieces of a download


@dataclass(frozen=True)
class File:
    path: str  # within the models folder
    size: int
    sha256: str
    repository: str  # on Hugging Face
    folder: str  # within that repository
    publisher: str = ""  # a second source

    def sources(self) -> list[str]:
        mirror = os.environ.get("HF_ENDPOINT", "").rstrip("/")
        name = Path(self.path).name
        hub = f"{mirror or 'https://huggingface.co'}/{self.repository}/resolve/main/{self.folder}{name}"
        return [hub, self.publisher + name] if self.publisher and not mirror else [hub]


@dataclass(frozen=True)
class Model:
    title: str
    path: str  # what `find` returns, within the models folder
    files: tuple[File, ...]
    # For an archive: its chief files and their sizes. Vosk crashes on one that is cut short.
    unpacked: tuple[tuple[str, int], ...] = ()

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def _piper(name: str, size: int, sha256: str, config_size: int, config_sha256: str) -> Model:
    path = f"piper/{name}.onnx"
    source = ("rhasspy/piper-voices", f"en/{name.replace('-', '/')}/")
    files = (File(f"{path}.json", config_size, config_sha256, *source), File(path, size, sha256, *source))
    return Model(f"Piper voice {name.split('-')[1]}", path, files)


_VOSK = "vosk-model-small-en-us-0.15"
_MOONSHINE = "onnx-community/moonshine-base-ONNX"

VOICES = {
    "ljspeech": _piper(
        "en_US-ljspeech-medium",
        63_531_379,
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        4_972,
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    "john": _piper(
        "en_US-john-medium",
        63_531_379,
        "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        4_965,
        "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
    ),
    "cori": _piper(
        "en_GB-cori-high",
        114_219_352,
        "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        4_963,
        "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
    ),
}
MODELS = {
    "vosk": Model(
        "Vosk listener",
        _VOSK,
        (
            File(
                f"{_VOSK}.zip",
                41_205_931,
                "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
                "rhasspy/vosk-models",
                "en/",
                "https://alphacephei.com/vosk/models/",
            ),
        ),
        unpacked=(
            ("am/final.mdl", 15_962_575),
            ("conf/mfcc.conf", 1),
            ("graph/Gr.fst", 24_013_795),
            ("graph/HCLr.fst", 22_416_994),
        ),
    ),
    "moonshine": Model(
        "Moonshine listener",
        "moonshine-base",
        (
            File(
                "moonshine-base/tokenizer.json",
                3_761_754,
                "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
                _MOONSHINE,
                "",
            ),
            File(
                "moonshine-base/encoder_model_quantized.onnx",
                20_513_063,
                "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
                _MOONSHINE,
                "onnx/",
            ),
            File(
                "moonshine-base/decoder_model_merged_quantized.onnx",
                42_498_870,
                "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
                _MOONSHINE,
                "onnx/",
            ),
        ),
    ),
    **VOICES,
}


@dataclass(frozen=True)
class Progress:
    name: str
    percent: int
    text: str


@dataclass(frozen=True)
class Arrived:
    name: str
    text: str


@dataclass(frozen=True)
class Failed:
    name: str
    text: str


News = Progress | Arrived | Failed


def find(name: str) -> Path | None:
    """A listener's folder or a voice's .onnx file, if all of it is there."""
    model, root = MODELS[name], folders.models()
    if model.unpacked:
        whole = all(_size(root / model.path / part) >= size for part, size in model.unpacked)
    else:
        whole = all(_size(root / file.path) == file.size for file in model.files)
    return root / model.path if whole else None


def piper_installed() -> bool:
    return find_spec("piper_tts") is not None


def wanted(voice: str = "") -> list[str]:
    """The models that a game in this voice uses."""
    voice = voice or DEFAULT_VOICE
    return ["vosk", "moonshine", *([voice] if voice in VOICES and piper_installed() else [])]


def intact(name: str) -> bool:
    """Whether the model is there and matches its checksums. An unpacked archive is taken as it is."""
    model = MODELS[name]
    return find(name) is not None and (bool(model.unpacked) or all(map(_matches, model.files)))


def fetch(name: str, report: Callable[[Progress], None]) -> None:
    """Download whatever part of the model is missing or damaged, or raise UserError with the reason."""
    from filelock import FileLock

    model, root = MODELS[name], folders.models()
    staging = root / f".{name}.partial"
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / f".{name}.lock"):  # another narrator may be fetching it too
            shutil.rmtree(staging, ignore_errors=True)
            try:
                if not intact(name):
                    _install(model, staging, _Meter(name, report))
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except (OSError, ValueError) as error:
        words = locales.load("devices")["download"]
        reason = words[_cause(error)].format(folder=root)
        raise UserError(words["failed"].format(title=model.title, reason=reason)) from error


def fetch_missing(names: Iterable[str], report: Callable[[News], None]) -> None:
    """Return at once. Each missing model gets its own thread, which ends with one Arrived or Failed."""

    def work(name: str) -> None:
        try:
            fetch(name, report)
        except UserError as error:
            report(Failed(name, str(error)))
        else:
            arrived = locales.load("devices")["download"]["arrived"]
            report(Arrived(name, arrived.format(title=MODELS[name].title)))

    for name in names:
        if not find(name):
            threading.Thread(target=work, args=(name,), name=f"download {name}", daemon=True).start()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _matches(file: File) -> bool:
    path = folders.models() / file.path
    if _size(path) != file.size:
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


class _Meter:
    """Counts a model's bytes, and reports each whole percent."""

    def __init__(self, name: str, report: Callable[[Progress], None]) -> None:
        self._name, self._report = name, report
        self._percent = -1
        self.finished = 0  # bytes in the files that are already whole

    def show(self, received: int) -> None:
        model = MODELS[self._name]
        percent = 100 * (self.finished + received) // model.size
        if percent != self._percent:
            self._percent = percent
            line = locales.load("devices")["download"]["progress"]
            text = line.format(title=model.title, megabytes=round(model.size / 1e6), percent=percent)
            self._report(Progress(self._name, percent, text))


def _install(model: Model, staging: Path, meter: _Meter) -> None:
    staging.mkdir()
    target = folders.models() / model.path
    for file in model.files:
        if model.unpacked:
            shutil.unpack_archive(_download(file, staging, meter), staging)
            shutil.rmtree(target, ignore_errors=True)
            (staging / model.path).rename(target)
        elif not _matches(file):
            (folders.models() / file.path).parent.mkdir(exist_ok=True)
            _download(file, staging, meter).replace(folders.models() / file.path)
        meter.finished += file.size


def _download(file: File, staging: Path, meter: _Meter) -> Path:
    import requests

    path = staging / Path(file.path).name
    *first, last = file.sources()
    for url in first:
        try:
            return _receive(url, file, path, meter)
        except requests.RequestException, ValueError:
            continue
    return _receive(last, file, path, meter)


def _receive(url: str, file: File, path: Path, meter: _Meter) -> Path:
    import requests

    digest = hashlib.sha256()
    with requests.get(url, stream=True, timeout=TIMEOUT) as response, path.open("wb") as stream:
        response.raise_for_status()
        for piece in response.iter_content(1 << 16):
            digest.update(piece)
            stream.write(piece)
            if stream.tell() > file.size:
                break
            meter.show(stream.tell())
        stream.flush()
        os.fsync(stream.fileno())
    if digest.hexdigest() != file.sha256:
        raise ValueError(f"{url} does not match its checksum")
    return path


def _cause(error: OSError | ValueError) -> str:
    import requests

    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "cut"
    if isinstance(error, requests.HTTPError):
        return "refused"
    if isinstance(error, requests.RequestException):
        return "unreachable"
    if isinstance(error, OSError):
        return "disk_full" if error.errno == errno.ENOSPC else "unwritable"
    return "corrupt"
