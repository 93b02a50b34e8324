"""`tabletop serve` as a process: how it stops, where it listens, and behind a proxy."""

import getpass
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tabletop_rules.hosting import SQLiteStore
from tests.cli.sitting import tabletop

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="signals")]

MANUAL = Path(__file__).parents[2] / "docs/how-to/serve.md"
ORDER = {"game": "llama", "name": "Ana", "seats": ["", "random", "random"]}
STUCK = """
import pathlib, time
import tabletop_rules as tr
from tabletop_llama import LlamaRules

@tr.variant("stuck")
class Stuck(LlamaRules):
    def layout(self, view, events):
        pathlib.Path("stuck").touch()
        time.sleep(1e6)
"""


@contextmanager
def running(folder, *command):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, **output) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(folder, *flags):
    command = [sys.executable, "-m", "tabletop_rules", "serve", "--port", "0", *flags]
    with running(folder, *command) as process:
        yield process, re.search(r":(\d+)/", process.stdout.readline())[1]


def open_table(address, **order):
    return httpx.post(f"http://{address}/tables", json=ORDER | order, trust_env=False).json()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_beside_a_rule_that_hangs_and_leaves_a_whole_database(tmp_path, stop):
    (tmp_path / "stuck.py").write_text(STUCK)
    with serving(tmp_path, "--plugin", "stuck.py") as (process, port):
        token = open_table(f"127.0.0.1:{port}", variants=["stuck"])["token"]
        second = tabletop(f"serve --port 0 --database {tmp_path / 'tabletop.sqlite'}")
        assert (second.status, "another server" in second.err) == (1, True)
        with connect(f"ws://127.0.0.1:{port}/table", proxy=None) as tab:
            tab.send(json.dumps({"token": token}))
            while not (tmp_path / "stuck").exists():
                time.sleep(0.01)
            process.send_signal(stop)
            assert process.wait(60) == 0
        assert "Traceback" not in process.stdout.read()
    with closing(SQLiteStore(shutil.copy(tmp_path / "tabletop.sqlite", tmp_path / "copy"))) as copy:
        assert len(copy.keys()) == 1


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="there is no IPv6 here")
def test_every_address_of_ipv6_includes_those_of_ipv4(tmp_path):
    with serving(tmp_path, "--host", "::") as (_, port):
        assert "token" in open_table(f"127.0.0.1:{port}")


@pytest.mark.skipif(not shutil.which("nginx"), reason="there is no nginx on the PATH")
def test_the_manuals_nginx_example(tmp_path):
    location = re.search(r"location / \{.*?\}", MANUAL.read_text(encoding="utf-8"), re.S)[0]
    origin = "https://cards.example.org"
    with (
        serving(tmp_path, "--allow-host", "cards.example.org") as (_, port),
        socket.socket(socket.AF_UNIX) as way_in,
    ):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = " ".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
        (tmp_path / "conf").write_text(
            f"daemon off; master_process off; pid pid; user {getpass.getuser()}; events {{}} "
            "http { access_log off; "
            f"{folders} server {{ listen unix:{tmp_path}/in; {location.replace('8000', port)} }} }}"
        )
        with running(tmp_path, "nginx", "-p", tmp_path, "-c", "conf", "-e", "stderr") as nginx:
            while way_in.connect_ex(f"{tmp_path}/in"):
                assert nginx.poll() is None, nginx.stdout.read()
                time.sleep(0.01)
            with httpx.Client(transport=httpx.HTTPTransport(uds=f"{tmp_path}/in")) as client:
                url, headers = "http://cards.example.org/tables", {"origin": origin}
                token = client.post(url, json=ORDER, headers=headers).json()["token"]
            with connect("ws://cards.example.org/table", sock=way_in, origin=origin) as tab:
                tab.send(json.dumps({"token": token}))
                assert "felt" in tab.recv()
