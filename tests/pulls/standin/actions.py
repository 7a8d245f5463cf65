"""GitHub Actions as a test drives it: workflow runs whose jobs end when the test says so."""

import itertools

from ritualkit.core import clock
from tests.pulls.standin.hub import job, workflow


class Actions:
    def __init__(self, hub):
        self.hub, self.runs, self.jobs = hub, {}, {}
        self._ids = itertools.count(1)
        hub.actions = self

    def start(self, *names, of=1, **fields):
        """A run for the head, with these jobs under way."""
        run = workflow(suite=next(self._ids), of=of, event="pull_request", status="in_progress")
        run |= {"head_sha": self.hub.head, "run_started_at": self._now(), **fields}
        self.runs[run["id"]], self.jobs[run["id"]] = run, {}
        for name in names:
            self._add(run, name)
        return run

    def finish(self, run, **conclusions):
        jobs = self.jobs[run["id"]]
        for name, conclusion in conclusions.items():
            jobs[name].update(status="completed", conclusion=conclusion, completed_at=self._now())
        ends = {entry["conclusion"] for entry in jobs.values()}
        if None not in ends:
            worst = next(c for c in ("failure", "cancelled", "success", "skipped") if c in ends)
            run.update(status="completed", conclusion=worst)
        return run

    def ran(self, **conclusions):
        return self.finish(self.start(*conclusions), **conclusions)

    def rerun(self, run):
        """The failed jobs start again, and are listed in place of their last attempt."""
        run.update(status="in_progress", conclusion=None, run_started_at=self._now())
        run["run_attempt"] += 1
        for name, entry in list(self.jobs[run["id"]].items()):
            if entry["conclusion"] in ("failure", "cancelled"):
                self._add(run, name)

    def running(self):
        """Each job that is under way, as its run and its name."""
        return [
            (self.runs[number], name)
            for number, jobs in self.jobs.items()
            for name, entry in jobs.items()
            if not entry["conclusion"]
        ]

    def runs_of(self, commit):
        return [run for run in self.runs.values() if run["head_sha"] == commit]

    def jobs_of(self, commit):
        return [entry for run in self.runs_of(commit) for entry in self.jobs[run["id"]].values()]

    def _add(self, run, name):
        entry = job(name, id=next(self._ids), suite=run["id"], status="in_progress")
        self.jobs[run["id"]][name] = entry | {"completed_at": None}

    def _now(self):
        self.hub.skew += 1
        return clock.timestamp(self.hub.now())
