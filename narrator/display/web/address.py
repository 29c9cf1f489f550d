"""Where the page listens, and the secret in its address."""

import contextlib
import ipaddress
import json
import os
import re
import secrets
import socket
import time

from narrator.display.words import WORDS
from narrator.errors import UserError
from narrator.storage import folders

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8537
SECRET_HOURS = 12
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg")


def listen(port: int | None, phones: bool) -> socket.socket:
    host = "0.0.0.0" if phones else LOOPBACK
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((host, USUAL_PORT))
    try:
        return socket.create_server((host, port or 0))
    except OverflowError:
        raise UserError(WORDS["page"]["bad_port"].format(port=port)) from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise UserError(WORDS["page"]["busy_port"].format(port=port or 0, cause=cause)) from error


def lan_host() -> str:
    """Read off the network adapters: nothing is contacted. Home networks come first."""
    import ifaddr

    found = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL) or "virtual" in adapter.nice_name.lower()
        for address in (ipaddress.ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback:
                home = str(address).startswith("192.168.")
                found.append((address.is_link_local, virtual, not address.is_private, not home, str(address)))
    if not found:
        raise UserError(WORDS["page"]["no_network"])
    return min(found)[-1]


def new_secret() -> str:
    return secrets.token_urlsafe(12)


def evening_secret() -> str:
    """The same all evening, so that open pages find a restarted narrator and last week's guests do not."""
    path = folders.home() / "page.json"
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(path.read_bytes())
        fresh = 0 <= time.time() - kept["made"] < SECRET_HOURS * 3600
        if fresh and re.fullmatch(r"[\w-]{16}", kept["secret"], re.ASCII):
            return str(kept["secret"])
    secret = new_secret()
    with contextlib.suppress(OSError):  # the page works without it
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(json.dumps({"version": 1, "made": time.time(), "secret": secret}), "utf-8")
    return secret
