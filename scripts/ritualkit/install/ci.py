"""The CI file, for the service that hosts the repository."""

import re

from ritualkit.core.git import Repo
from ritualkit.install.ownership import Wanted, users_text
from ritualkit.install.plan import Plan
from ritualkit.install.rendering import render

GITLAB = ".gitlab-ci.yml"
AZURE = ".azuredevops/ritual.yml"
# A self-hosted service can have any address, so its files count as a sign too.
_SIGNS = {
    "github": (r"github", ()),
    "gitlab": (r"gitlab", (GITLAB,)),
    "azure": (r"dev\.azure\.com|visualstudio\.com|/_git/", ("azure-pipelines.yml",)),
}


def detect(plan: Plan, before: str) -> str:
    """By the remote's address. Without a sign, what was chosen `before`, else GitHub."""
    url = _remote_url(plan.repo)
    host = re.split(r"[:/]", re.sub(r"^(\w+://)?([^@/]*@)?", "", url))[0].lower()
    for provider, (pattern, _) in _SIGNS.items():
        if host and re.search(pattern, host + ("/_git/" if "/_git/" in url else "")):
            return provider
    if before:
        return before
    for provider, (_, paths) in _SIGNS.items():
        if host and any(users_text(plan, path) is not None for path in paths):
            return provider
    return "github"


def wanted(plan: Plan, provider: str) -> list[Wanted]:
    if provider == "github":
        return [Wanted(".github/workflows/ritual.yml", "editable", render("ci/github.yml.j2"))]
    if provider == "azure":
        return [Wanted(AZURE, "editable", render("ci/azure.yml.j2"))]
    if provider == "gitlab":
        return [Wanted(GITLAB, "block", _gitlab_job(users_text(plan, GITLAB)))]
    return []


def _gitlab_job(theirs: str | None) -> str:
    """GitLab reads one file, so the job goes into the user's.

    A merge-request rule on our job alone would start pipelines without their tests, and those
    would count as green.
    """
    # An included file can define the stages too, and then `test` may not be among them.
    keys = "stages" if "agent-memory-ci" in (theirs or "") else "stages|include"
    return render(
        "ci/gitlab.yml.j2",
        own_stages=bool(re.search(rf"^({keys}):", theirs or "", re.M)),
        on_merge_requests=theirs is None or "merge_request" in theirs,
    )


def _remote_url(repo: Repo) -> str:
    listed = repo.ask("config", "--get-regexp", r"^remote\..*\.url$") or ""
    urls = dict(line.partition(" ")[::2] for line in listed.splitlines())
    return urls.get("remote.origin.url") or next(iter(urls.values()), "")
