"""A team that works at random on one remote, and keeps an account of what its people judged."""

import contextlib
import io
import json
import random
import re
from collections import Counter

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.cli.main import run
from kb.records.fields import ORDER, WHY
from kb.records.page import BODY, Page
from kb.store.authoring import edit_record
from kb.store.desk import desk_for, everywhere
from kb.store.proposal import proposals
from kb.store.store import Store
from kb.store.transaction import Writer
from tests.support.repos import Repo
from tests.support.samples import CACHE, CACHE_TEXT, SAMPLES
from tests.support.shop import COMPOSE, WITH_CACHE
from tests.team.account import Account, words_in, words_of
from tests.team.forge import STYLES, Forge

_DOCUMENTS = {**SAMPLES, CACHE: CACHE_TEXT}
_HAND_WRITTEN = "written"
# The only reasons for which a command may decline here.
_EXPECTED = re.compile(
    "Two people changed the same thing|No pending change is of|stays dismissed|There is no `knowledge`|Neither this"
)


class Team:
    def __init__(self, folder, mode, seed):
        self.random, self.mode = random.Random(f"{mode} {seed}"), mode
        self.story, self.counts = [], Counter()
        self.account = Account()
        self.remote = Repo.create(folder / "remote.git", "--bare")
        self.coder = self.remote.clone("coder")
        self.coder.git("switch", "--quiet", "--create", "main")
        self.coder.commit({**SAMPLES, "compose.yaml": COMPOSE})
        self.coder.git("push", "--quiet", "origin", "main")
        self.clones = [
            self.remote.clone("one"),
            self.remote.clone("two"),
            self.remote.clone("three", "--single-branch"),
        ]
        for clone in self.clones[: self.random.choice((1, 2))]:
            clone.kb("init", "--review", mode)
            clone.kb("scan")
        self.forge = Forge(self.remote)
        self.propose(self.clones[0])
        for clone in self.clones[1:]:
            self.sync(clone)

    def work(self, steps):
        weights = {self.change_code: 3, self.scan: 4, self.edit: 5, self.edit_by_hand: 1, self.dismiss: 2}
        weights |= {self.restore: 1, self.write: 1, self.delete_edge: 1, self.sync: 5, self.pull: 1}
        weights |= {self.propose: 4, self.review: 3, self.merge: 4, self.approve: 3 * (self.mode == "local")}
        for action in self.random.choices(list(weights), list(weights.values()), k=steps):
            action(self.random.choice(self.clones))

    def come_to_rest(self):
        """Everybody shares everything, and all that is proposed gets merged."""
        for _ in range(6):
            before = self.remote.git("rev-parse", "knowledge^{tree}"), self.counts["settled"]
            for clone in self.clones:
                self.sync(clone, "--push", to_the_end=True)
                self.scan(clone)
                if self.mode == "local":
                    self.kb(clone, "approve", "--all")
                    self.sync(clone, "--push", to_the_end=True)
                for topic in ("decisions", "graph", "edits") if self.mode != "local" else ():
                    if Store(Repository(clone.path)).local(branch := f"knowledge-proposal/{topic}"):
                        self.kb(clone, "propose", topic)
                        self._merge(branch, "squash", delete=True)
                        self.sync(clone, to_the_end=True)
            if before == (self.remote.git("rev-parse", "knowledge^{tree}"), self.counts["settled"]):
                return
        raise AssertionError("The team never came to rest.")

    def check(self):
        store = Store(Repository(self.remote.path))
        final = store.snapshot(store.tip)
        assert not final.problems
        self.account.check(final)
        for clone in self.clones:
            assert clone.rescan() == {}
            assert clone.git("rev-parse", "knowledge") == store.tip
            assert clone.knowledge.git("status", "--porcelain") == ""

    def kb(self, clone, *arguments):
        """What the command gave, or None if it declined for a reason that is to be expected."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run(["-C", str(clone.path), arguments[0], "--json", *arguments[1:]])
        self._tell(clone, *arguments, f"-> {status}", err.getvalue().strip()[:300])
        assert status != 2 or _EXPECTED.search(err.getvalue()), err.getvalue()
        return None if status == 2 else json.loads(out.getvalue())

    def change_code(self, _):
        path = self.random.choice([*_DOCUMENTS, "compose.yaml"])
        if path == "compose.yaml":
            text = WITH_CACHE if self.coder.read(path) == COMPOSE else COMPOSE
        elif (self.coder.path / path).exists() and self.random.random() < 0.2:
            text = None
        else:
            day, more = self.random.choice(("-1", "-2")), self.random.choice(("", "Soon. ", "At last. "))
            text = re.sub(r"(Date: \d+-\d+)-\d", rf"\1{day}", _DOCUMENTS[path]).replace("We will", f"{more}We will")
        self.coder.commit({path: text})
        self.coder.git("push", "--quiet", "origin", "main")
        self._tell(self.coder, "changes" if text else "deletes", path)

    def pull(self, clone):
        clone.git("pull", "--quiet", "--prune", "--ff-only")
        self._tell(clone, "pulls")

    def scan(self, clone):
        clone.git("pull", "--quiet", "--ff-only", "origin", "main")
        self.kb(clone, "scan")

    def propose(self, clone):
        self.kb(clone, "propose")

    def approve(self, clone):
        self.kb(clone, "approve", *self.random.choice([["--all"], ["--source", self.random.choice(list(_DOCUMENTS))]]))

    def write(self, clone):
        word = self.account.new_word()
        if written := self.kb(clone, "new", f"{_HAND_WRITTEN} {len(self.story)}", "-m", word):
            self.account.edits[word] = written["results"][0]["id"]

    def edit(self, clone):
        if record_id := self._pick(clone, lambda snapshot: snapshot.records):
            self._on_desk(clone, record_id, self._edited)

    def delete_edge(self, clone):
        if record_id := self._pick(clone, lambda snapshot: [key for key, node in snapshot.nodes.items() if node.edges]):
            self._on_desk(clone, record_id, self._less_an_edge)

    def edit_by_hand(self, clone):
        self._by_hand(clone.knowledge, "knowledge", clone)

    def review(self, _):
        if branches := self.forge.proposals():
            self.forge.open(branch := self.random.choice(branches))
            self._by_hand(self.forge.repo, branch, self.forge.repo)
            self.forge.repo.git("push", "--quiet", "origin", branch)

    def dismiss(self, clone):
        if not (record_id := self._pick(clone, lambda snapshot: snapshot.records)):
            return
        reason, seen = self.account.new_word(), self._seen(clone, record_id)
        if result := self.kb(clone, "dismiss", record_id, "--reason", reason):
            self.account.release(seen - self._seen(clone, record_id, reviewed=self.mode == "local"))
            self.account.dismissals -= {
                (record_id, word) for word in seen - self._seen(clone, record_id, reviewed=False)
            }
            if result["taken_off"] or any(change["change"] == "new" for change in result["dismissed"]):
                self.account.release(seen)
                # A hand-written record that is refused before its approval leaves no entry to hold the reason.
                is_bare = record_id.startswith(_HAND_WRITTEN) and not result["taken_off"]
                self.account.dismissals.add((record_id, "" if is_bare else reason))
            else:
                self.account.declined.add(record_id)
                self.account.release(
                    seen if any(change["change"] == "restored" for change in result["dismissed"]) else ()
                )

    def restore(self, clone):
        dismissed = self._pick(clone, lambda snapshot: [key for key, unit in snapshot.units.items() if unit.dismissed])
        seen = dismissed and self._seen(clone, dismissed)
        if dismissed and self.kb(clone, "restore", dismissed):
            self.account.dismissals -= {(dismissed, reason) for reason in ("", *seen)}

    def merge(self, _):
        if branches := self.forge.proposals():
            self._merge(self.random.choice(branches), self.random.choice(STYLES), delete=self.random.random() < 0.6)

    def sync(self, clone, *options, to_the_end=False):
        options = options or self.random.choice([(), ("--push",)])
        published = self.remote.git("rev-parse", "knowledge")
        result = self.kb(clone, "sync", *options)
        while result:
            for conflict in result["settled"]:
                self.counts["settled"] += 1
                self.story.append(f"  settled {conflict}")
                self.account.lost_openly(conflict)
            if not (result["conflicts"] and (to_the_end or self.random.random() < 0.8)):
                break
            subjects = sorted({conflict["subject"] for conflict in result["conflicts"]})
            choices = [f"{self.random.choice(['--mine', '--theirs'])}={subject}" for subject in subjects]
            result = self.kb(clone, "sync", *options, *choices)
            assert result["settled"], result
        assert self.mode == "local" or self.remote.git("rev-parse", "knowledge") == published

    def _merge(self, branch, style, *, delete):
        merged = branch in self.forge.proposals() and self.forge.merge(branch, style, delete=delete)
        self.counts[style] += merged
        self._tell(self.forge.repo, style, branch, "and deletes it" * delete, f"-> {merged}")

    def _on_desk(self, clone, record_id, change):
        """As `kb edit` does, which needs a terminal."""

        def store_it(store):
            desk = desk_for(store, record_id)
            if file := desk.snapshot.unit(record_id).record:
                page, account_for_it = change(record_id, store.shelf.page(file))
                edit_record(store, desk, record_id, file, page.render())
                self._tell(clone, "edits", record_id, "on", desk.branch, account_for_it())

        try:
            Writer(Repository(clone.path)).run(store_it)
        except KbError as error:
            assert _EXPECTED.search(error.message), error.message

    def _by_hand(self, checkout, branch, who):
        files = sorted((checkout.path / "decisions").glob("*.md"))
        if not files:
            return
        file = self._one_of(files)
        record_id, path = file.stem, file.relative_to(checkout.path)
        if self.random.random() < 0.3 and (checkout.path / "ledger" / f"{record_id}.yaml").exists():
            self.account.release(words_in(file.read_text()))
            checkout.commit({path: None})
            self.account.dismissals.add((record_id, ""))
            self._tell(who, "deletes", record_id, "by hand on", branch)
        else:
            page, account_for_it = self._edited(record_id, Page.parse(file.read_bytes(), markdown=True))
            checkout.commit({path: page.render()})
            self._tell(who, "edits", record_id, "by hand on", branch, account_for_it())

    def _edited(self, record_id, page):
        name, word = self.random.choice(["title", BODY, WHY]), self.account.new_word()

        def account_for_it():
            self.account.release(words_in(page.values.get(name) or ""))
            self.account.edits[word] = record_id
            self.account.judged_fields.add((record_id, name))
            return f"{name}: {word}"

        return page.with_value(name, word, ORDER), account_for_it

    def _less_an_edge(self, record_id, page):
        first, *others = page.values.get("edges") or [None]

        def account_for_it():
            self.account.deleted_edges.update([(record_id, f"edges/{first['kind']} {first['to']}")] if first else ())
            return first and first["to"]

        return page.with_value("edges", others or None), account_for_it

    def _pick(self, clone, among):
        found = sorted({key for snapshot in everywhere(Store(Repository(clone.path))) for key in among(snapshot)})
        return self._one_of(found) if found else None

    def _one_of(self, records):
        """Often the first, so that people get in each other's way."""
        return self.random.choice(records[: self.random.choice((1, len(records)))])

    def _seen(self, clone, record_id, *, reviewed=True):
        store = Store(Repository(clone.path))
        pending = [
            one.proposed for one in proposals(store) if one.proposed.unit(record_id) != one.reviewed.unit(record_id)
        ]
        snapshots = [*pending, store.snapshot(store.tip)] if reviewed or not pending else pending
        return {word for snapshot in snapshots for word in words_of(snapshot, record_id)}

    def _tell(self, who, *what):
        self.story.append(" ".join(map(str, (who.path.name, *what))))
