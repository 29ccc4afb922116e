"""The server gives its table to its own pages, and nothing else to anyone."""

import signal
from http.client import HTTPConnection

import pytest

from tests.web.browsing import serving


def ask(port, path, method="GET", **headers):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    with connection.getresponse() as response:
        response.text = response.read().decode()
    connection.close()
    return response


@pytest.fixture
def port(team):
    with serving(team) as server:
        yield server.server_port


def test_nothing_outside_the_table_is_served(port):
    outside = ["/assets/../site.py", "/assets/%2e%2e/site.py", "/assets/", "/.git/config", "/data/record/absent.js"]
    assert {ask(port, path).status for path in [*outside, "/data/../first.js", "/data/edition/x.js"]} == {404}
    assert {ask(port, "/", method).status for method in ("POST", "PUT", "DELETE")} == {501}


def test_only_loopback_names_and_the_sites_own_pages_are_answered(port):
    audit = "/data/triage/audit.js"
    assert ask(port, audit, Host=f"localhost:{port}").status == 200
    for host in ("rebound.example", f"127.0.0.1.example:{port}", ""):
        assert ask(port, audit, Host=host).status == 421
    for site in ("cross-site", "same-site"):
        assert ask(port, audit, Sec_Fetch_Site=site).status == 403
    headers = ask(port, "/", Sec_Fetch_Site="cross-site").headers
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "default-src 'none'" in headers["Content-Security-Policy"]


def test_a_port_in_use_is_a_clear_error(port, team):
    assert "Choose another --port" in team.kb("ui", "--port", str(port), status=2).err


def test_the_command_serves_until_it_is_interrupted(team):
    refs = team.refs()
    with team.spawn("ui") as process:
        try:
            port = int(process.stdout.readline().split()[1].strip("/").rpartition(":")[2])
            assert "Use PostgreSQL for orders" in ask(port, "/").text
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert team.refs() == refs
