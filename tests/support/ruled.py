"""A repository whose decisions carry rules."""

import json

from tests.support.repos import Repo

DB = "services/orders/db.py"


class Ruled(Repo):
    def forbid(self, kind, target, *options, within="*"):
        return self.kb("rule", "add", "ADR-2", f"--forbid-{kind}", target, "--applies-to", within, *options)

    def rules(self, *arguments):
        return json.loads(self.kb("rule", *arguments, "--json").out)

    def stage(self, files):
        self.write(files)
        self.git("add", "--all")

    def check(self, *options, violations):
        """`violations` are the expected places, each as `path:line`."""
        result = self.json("check", *options, status=1 if violations else 0)
        assert [f"{found['path']}:{found['line']}" for found in result["violations"]] == violations
        return result
