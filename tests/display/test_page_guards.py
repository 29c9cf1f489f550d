"""Who can reach the page, and what a tap may do. Every request goes to our own server, on loopback."""

import asyncio
import json
import socket
import stat
import time
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import ifaddr
import pytest

from narrator.display.page import Page
from narrator.display.web import address as addresses
from narrator.errors import UserError
from narrator.storage import folders
from tests.display.scenes import scenes


def adapters(monkeypatch, **named):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


@pytest.fixture(params=[False, True], ids=["this machine", "phones"])
def served(request, monkeypatch):
    adapters(monkeypatch, wlan0="192.168.1.20")
    sent = []
    with closing(Page(lambda line, version=None: sent.append(line), lambda: None, 0, request.param)) as page:
        page.show(scenes()["vote"])
        parts = urlsplit(page.address)
        assert parts.hostname == ("192.168.1.20" if request.param else "127.0.0.1")
        root = f"http://127.0.0.1:{parts.port}"
        yield SimpleNamespace(root=root, address=root + parts.path, port=parts.port, sent=sent)


def talk(conversation):
    async def run():
        async with asyncio.timeout(30), aiohttp.ClientSession() as session:
            return await conversation(session)

    return asyncio.run(run())


def get(url, **headers):
    async def fetch(session):
        async with session.get(url, headers=headers) as response:
            return response.status, await response.text(), response.headers

    return talk(fetch)


async def next_with(key, line):
    while key not in (message := await line.receive_json()):
        pass
    return message[key]


def refused(url, **headers):
    async def dial(session):
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await session.ws_connect(url, headers=headers)
        return refusal.value.status

    return talk(dial) == get(url, **headers)[0] == 403


def test_nothing_is_read_without_the_secret(served):
    almost = served.address[:-2]
    for url in ("/", "/live", "/more", "/page.js", "/wrong/live", "/%C3%A9/live"):
        assert refused(served.root + url), url
    assert refused(f"{almost}/live")
    assert "Alice" not in get(served.root)[1]


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1", "http://localhost"])
def test_another_site_is_refused_even_with_the_secret(served, origin):
    assert refused(served.address + "live", Origin=origin)


@pytest.mark.parametrize("name", ["other.example", "127.0.0.1.other.example", "203.0.113.9"])
def test_a_foreign_host_header_is_refused(served, name):
    host = f"{name}:{served.port}"
    assert refused(served.address + "live", Host=host, Origin=f"http://{host}")
    assert get(served.address, Host=host)[0] == 403


def test_the_address_serves_a_locked_down_page(served):
    status, _, headers = get(served.address.rstrip("/"), Host=f"localhost:{served.port}")
    assert status == 200
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"
    assert get(served.address + "..%2Fserver.py")[0] == 404


def test_bad_and_stale_taps_change_nothing_and_are_told(served):
    bad = [
        "undo",
        "[]",
        "[" * 5000,
        '{"line": 3, "version": 1}',
        '{"line": ["a"], "version": 1}',
        '{"line": "undo"}',
    ]
    stale = [json.dumps({"line": "undo", "version": version}) for version in (0, 2, None, "1")]

    async def tap(session):
        async with session.ws_connect(served.address + "live") as line:
            await next_with("scene", line)
            told = []
            for message in (*bad, *stale, json.dumps({"line": "x" * 2000, "version": 1})):
                await line.send_str(message)
                told.append(await next_with("toast", line))
            return told

    told = talk(tap)
    assert all("not a tap" in each for each in told[: len(bad)])
    assert all("not counted" in each for each in told[len(bad) : -1])
    assert "too long" in told[-1]
    assert not served.sent


def test_an_oversized_message_ends_only_its_own_line(served):
    async def flood(session):
        async with session.ws_connect(served.address + "live") as line:
            await line.send_json({"line": "x" * 20_000, "version": 1})
            async for _ in line:
                pass
        async with session.ws_connect(served.address + "live") as line:
            return await next_with("scene", line)

    assert talk(flood)["version"] == 1
    assert not served.sent


def test_a_malformed_request_prints_nothing(served, capfd, caplog):
    with socket.create_connection(("127.0.0.1", served.port)) as line:
        line.sendall(b"\x16\x03\x01 a phone that tries https first\r\n\r\n")
        assert b"400" in line.recv(100)
    assert not capfd.readouterr().err and not caplog.records


def test_the_same_tap_on_five_phones_at_once_counts_once(start):
    narrator = start("--players", 5, "--page", 0)
    narrator.type("start the night")

    async def together(session):
        lines = [await session.ws_connect(narrator.address + "live") for _ in range(5)]
        for line in lines:
            while "the team is rejected" not in json.dumps((scene := await next_with("scene", line))["main"]):
                pass
        for line in lines:
            await line.send_json({"line": "the team is rejected", "version": scene["version"]})
        return [await next_with("toast", line) for line in lines]

    assert sorted(map(bool, talk(together))) == [False, True, True, True, True]
    assert narrator.state["rejections"] == 1


def test_only_phones_opens_it_beyond_this_machine():
    for phones, host in ((False, "127.0.0.1"), (True, "0.0.0.0")):
        with addresses.listen(0, phones) as listener:
            assert listener.getsockname()[0] == host


def test_a_chosen_port_must_be_free_but_the_usual_one_need_not(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UserError, match=f"port {port}: .*in use"):
            addresses.listen(port, False)
        monkeypatch.setattr(addresses, "USUAL_PORT", port)
        with addresses.listen(None, False) as other:
            assert other.getsockname()[1] != port
    for invalid in (-1, 65536, 10**30):
        with pytest.raises(UserError, match="0 to 65535"):
            addresses.listen(invalid, False)


def test_phones_are_sent_to_the_home_network(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", tun0="192.168.200.2", en0="10.0.0.7")
    assert addresses.lan_host() == "10.0.0.7"
    adapters(monkeypatch, lo="127.0.0.1", en0=("fe80::1", 0, 1))
    with pytest.raises(UserError, match="not on a network"):
        addresses.lan_host()


def test_the_secret_lasts_one_evening(monkeypatch):
    secret, kept = addresses.evening_secret(), folders.home() / "page.json"
    assert addresses.evening_secret() == secret
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    tomorrow = time.time() + 24 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert addresses.evening_secret() != secret
    kept.write_text(json.dumps({"made": tomorrow, "secret": ""}))
    assert len(addresses.evening_secret()) == 16
