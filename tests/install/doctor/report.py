"""Runs doctor, and reads its report."""

import json

from tests.support.paths import LAUNCHER


class Report:
    def __init__(self, sandbox, launcher=LAUNCHER, **options):
        done = sandbox.run(launcher, "doctor", "--format", "json", **options)
        assert done.returncode in (0, 1), done.stderr
        self.checks = json.loads(done.stdout)
        assert done.returncode == bool(self.problems)

    def having(self, status):
        """The messages with that status, joined, under the name of their check."""
        found = {}
        for check in self.checks:
            if check["status"] == status:
                found[check["name"]] = f"{found.get(check['name'], '')}{check['message']}\n"
        return found

    @property
    def problems(self):
        return self.having("problem")
