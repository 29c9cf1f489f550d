"""The downloader, against a server on this machine."""

import argparse
import hashlib
import io
import random
import sys
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from narrator.commands import models as command
from narrator.errors import UserError
from narrator.storage import models
from narrator.storage.models import Arrived, Failed, File, Model, Progress
from tests.sound.tools import until


def archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("packed/am/final.mdl", "weights")
    return file.getvalue()


CONTENT = {"a.json": b"{}", "b.onnx": random.Random(0).randbytes(900_000), "packed.zip": archive()}


def entry(path):
    data = CONTENT[path.split("/")[-1]]
    return File(path, len(data), hashlib.sha256(data).hexdigest(), "someone/models", "")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.answering.wait()
        data, fault = CONTENT[self.path.split("/")[-1]], self.server.fault
        if fault == "refused":
            self.send_error(404)
            return
        data = {"corrupt": bytes(len(data)), "long": data * 2}.get(fault, data)
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if fault == "cut" else data)

    def log_message(self, *_):
        pass


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def hub(folder, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked, server.fault, server.answering = [], None, threading.Event()
    server.answering.set()
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", server.address)
    table = {
        "plain": Model("plain model", "plain", (entry("plain/a.json"), entry("plain/b.onnx"))),
        "packed": Model("packed model", "packed", (entry("packed.zip"),), unpacked=(("am/final.mdl", 1),)),
    }
    monkeypatch.setattr(models, "MODELS", table)
    yield server
    server.answering.set()
    server.shutdown()
    server.server_close()


def kept(folder):
    return {path.name for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_a_model_arrives_with_progress_and_is_never_asked_for_again(hub, folder):
    news = []
    assert models.find("plain") is None
    models.fetch("plain", news.append)
    assert (models.find("plain") / "b.onnx").read_bytes() == CONTENT["b.onnx"]
    percents = [each.percent for each in news]
    assert percents == sorted(set(percents)) and len(percents) > 5 and percents[-1] == 100
    assert hub.asked == ["/someone/models/resolve/main/a.json", "/someone/models/resolve/main/b.onnx"]
    models.fetch("plain", news.append)
    assert len(hub.asked) == 2


def test_an_archive_is_unpacked_and_not_kept(hub, folder):
    models.fetch("packed", print)
    assert models.find("packed") == folder / "packed"
    assert kept(folder) == {"final.mdl"}


@pytest.mark.parametrize("name", ["plain", "packed"])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [("cut", "cut short"), ("corrupt", "checksum"), ("long", "checksum"), ("refused", "would not give")],
)
def test_a_bad_download_is_named_leaves_nothing_and_can_be_retried(hub, folder, name, fault, reason):
    hub.fault = fault
    with pytest.raises(UserError, match=reason):
        models.fetch(name, print)
    assert models.find(name) is None and kept(folder) == set()
    hub.fault = None
    models.fetch(name, print)
    assert models.intact(name)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_named(hub, folder):
    def fill(progress):
        if progress.percent == 0:
            (folder / ".plain.partial" / "b.onnx").symlink_to("/dev/full")

    with pytest.raises(UserError, match="is full"):
        models.fetch("plain", fill)
    assert models.find("plain") is None


def test_a_folder_that_cannot_be_written_is_named(hub, folder):
    folder.write_text("a file")
    with pytest.raises(UserError, match="NARRATOR_MODELS"):
        models.fetch("plain", print)


def test_the_second_source_is_tried(hub, monkeypatch):
    hub.fault = "refused"
    monkeypatch.setattr(File, "sources", lambda _: [f"{hub.address}/{n}/packed.zip" for n in (1, 2)])
    with pytest.raises(UserError):
        models.fetch("packed", print)
    assert hub.asked == ["/1/packed.zip", "/2/packed.zip"]


def test_a_mirror_replaces_every_source(hub):
    file = replace(entry("packed.zip"), publisher=f"{hub.address}/publisher/")
    assert file.sources() == [f"{hub.address}/someone/models/resolve/main/packed.zip"]


def test_a_silent_server_holds_nothing_up(hub, monkeypatch):
    monkeypatch.setattr(models, "TIMEOUT", 0.3)
    hub.answering.clear()
    news = []
    models.fetch_missing(["plain"], news.append)
    assert news == []
    (failed,) = until(lambda: news)
    assert isinstance(failed, Failed) and "cannot be reached" in failed.text


def test_two_narrators_share_one_download(hub):
    hub.answering.clear()
    news = []
    models.fetch_missing(["plain", "plain"], news.append)
    hub.answering.set()
    until(lambda: sum(isinstance(each, Arrived) for each in news) == 2)
    assert len(hub.asked) == 2 and isinstance(news[0], Progress)


def test_the_command_repairs_only_the_damaged_file(hub, folder, capsys):
    models.fetch("plain", print)
    (folder / "plain/b.onnx").write_bytes(bytes(900_000))
    assert command.run(argparse.Namespace(names=["plain"])) == 0
    assert models.intact("plain") and len(hub.asked) == 3
    assert "The plain model is ready." in capsys.readouterr().out


def test_the_command_goes_on_after_a_failure_and_says_so(hub, capsys):
    models.fetch("packed", print)
    hub.fault = "cut"
    assert command.run(argparse.Namespace(names=["plain", "packed"])) == 1
    printed = capsys.readouterr()
    assert "cut short" in printed.err and "The packed model is ready." in printed.out
    with pytest.raises(UserError, match="plain, packed"):
        command.run(argparse.Namespace(names=["whisper"]))
