"""Two servers, the watcher and the command line on one repository, and one of them killed while it writes."""

import contextlib
import json
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.agents import connected, listening
from tests.watch.watcher import Watcher

RECORD = "---\nid: d-{0}\nkind: decision\ntitle: Keep shelf{0}\nstatus: accepted\n---\n\n" + "Orders stay. " * 100
MANY = 1500
LAST = f"d-{MANY - 1}"


def is_writing(process):
    with contextlib.suppress(OSError):
        return any("tantivy-writer" in str(file.readlink()) for file in Path(f"/proc/{process.pid}/fd").iterdir())
    return False


def ask_in_vain(url):
    with contextlib.suppress(Exception), connected(url) as agent:
        agent.call("search_knowledge", query="orders")


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the writer through /proc")
@pytest.mark.parametrize("killed", ["server", "watcher"])
def test_the_others_give_no_error_and_no_stale_answer(shop, killed):
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(4))
        servers = [stack.enter_context(listening(shop.path, "--transport", "http")) for _ in range(2)]
        stack.callback((watcher := Watcher(shop)).kill)
        watcher.next("watching")
        victim, url = servers.pop() if killed == "server" else (watcher.process, None)
        if url:
            # So that it is the server that does the writing.
            watcher.process.send_signal(signal.SIGSTOP)
        shop.knowledge.commit({f"decisions/d-{number}.md": RECORD.format(number) for number in range(MANY)})
        if url:
            pool.submit(ask_in_vain, url)
        deadline = time.monotonic() + 120
        while not is_writing(victim):
            assert time.monotonic() < deadline
            time.sleep(0.002)
        victim.send_signal(signal.SIGSTOP)
        if url:
            watcher.process.send_signal(signal.SIGCONT)
        agents = [stack.enter_context(connected(address)) for _, address in servers]
        asked = [pool.submit(agent.ids, "search_knowledge", query=f"shelf{MANY - 1}") for agent in agents]
        command = shop.spawn("search", "--json", f"shelf{MANY - 1}")
        victim.kill()
        assert [answer.result() for answer in asked] == [[LAST]] * len(agents)
        assert [hit["id"] for hit in json.loads(command.communicate()[0])["results"]] == [LAST]

        for word in ("walrus", "heron", "otter"):
            (record,) = shop.json("new", f"Name it {word}", "--offline")["results"]
            shop.write({f"orders/{word}.py": f"def {word}():\n    pass\n"})
            for tool, found in (("search_knowledge", record["id"]), ("code_search", f"orders/{word}.py:{word}")):
                asked = [pool.submit(agent.ids, tool, query=word) for agent in agents]
                assert [answer.result() for answer in asked] == [[found]] * len(agents)
        while url and watcher.next("records")["records"] < MANY + 6:
            pass
