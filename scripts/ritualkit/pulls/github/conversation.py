"""Reads what people have said on a pull request. Edits and resolutions show only in GraphQL."""

import re
from typing import Any, NamedTuple

from ritualkit.core.errors import RefusalError
from ritualkit.pulls.babysit.sitter import Sitter
from ritualkit.pulls.github.api import GitHubError

_LISTS = ("comments", "reviews", "latestOpinionatedReviews", "reviewThreads")
QUERY = """
query($owner: String!, $name: String!, $number: Int!, $branch: String!, $comments: String,
      $reviews: String, $latestOpinionatedReviews: String, $reviewThreads: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    pullRequests(baseRefName: $branch, states: OPEN, first: 10) { nodes { number } }
    pullRequest(number: $number) {
      isMergeQueueEnabled
      comments(first: 100, after: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId body url createdAt lastEditedAt author { __typename login } }
      }
      reviews(first: 100, after: $reviews) {
        pageInfo { hasNextPage endCursor }
        nodes { state body url submittedAt author { __typename login } }
      }
      latestOpinionatedReviews(first: 100, after: $latestOpinionatedReviews) {
        pageInfo { hasNextPage endCursor }
        nodes { state body url submittedAt author { __typename login } }
      }
      reviewThreads(first: 50, after: $reviewThreads) {
        pageInfo { hasNextPage endCursor }
        nodes {
          isResolved
          comments(first: 100) {
            pageInfo { hasNextPage }
            nodes { state body url createdAt author { __typename login } }
          }
        }
      }
    }
  }
}
"""


class Remark(NamedTuple):
    """A comment or a review. Only comments on the pull request itself have an `id`."""

    id: int
    author: str
    bot: bool
    text: str
    url: str
    at: str
    edited: bool
    state: str


class Thread(NamedTuple):
    resolved: bool
    remarks: list[Remark]
    # It has more comments than were read.
    longer: bool


class Conversation(NamedTuple):
    viewer: str
    comments: list[Remark]
    reviews: list[Remark]
    # Each reviewer's standing approval or request for changes.
    opinions: list[Remark]
    threads: list[Thread]
    merge_queue: bool
    # The open pull requests that target this one's branch.
    stacked: list[int]


def read(sitter: Sitter) -> Conversation:
    pull = sitter.pull
    owner, name = pull.slug.split("/")
    variables = {"owner": owner, "name": name, "number": pull.number, "branch": pull.branch}
    nodes: dict[str, list[Any]] = {key: [] for key in _LISTS}
    more = True
    while more:
        data = sitter.github.graphql(QUERY, variables)
        found, more = data["repository"]["pullRequest"], False
        for key in _LISTS:
            page = found[key]["pageInfo"]
            nodes[key] += found[key]["nodes"]
            variables[key] = page["endCursor"] or variables.get(key)
            more = more or page["hasNextPage"]
    # A fork's branch may share its name with one of this repository's.
    targeting = [] if pull.fork else data["repository"]["pullRequests"]["nodes"]
    return Conversation(
        data["viewer"]["login"],
        [_numbered(remark) for remark in _remarks(nodes["comments"])],
        _remarks(nodes["reviews"]),
        _remarks(nodes["latestOpinionatedReviews"]),
        [_thread(node) for node in nodes["reviewThreads"]],
        bool(found.get("isMergeQueueEnabled")) or sitter.rules.merge_queue,
        [node["number"] for node in targeting],
    )


def _numbered(comment: Remark) -> Remark:
    """The schema lets the id be null. Without one, a comment would pass for an old one."""
    if comment.id:
        return comment
    if number := re.search(r"#[a-z]+-([0-9]+)$", comment.url):
        return comment._replace(id=int(number[1]))
    raise RefusalError(f"GitHub gives no id for {comment.url}, so it cannot be placed. Hand off.")


def _thread(node: Any) -> Thread:
    comments = node["comments"]
    remarks = _remarks(comments["nodes"])
    return Thread(node["isResolved"], remarks, comments["pageInfo"]["hasNextPage"])


def _remarks(nodes: list[Any]) -> list[Remark]:
    """A pending review is its author's private draft."""
    return [_remark(node) for node in nodes if node.get("state") != "PENDING"]


def _remark(node: Any) -> Remark:
    author = node["author"] or {"login": "ghost", "__typename": "User"}
    return Remark(
        id=int(node.get("fullDatabaseId") or 0),
        author=author["login"],
        bot=author["__typename"] == "Bot" or author["login"].endswith("[bot]"),
        text=node["body"].strip(),
        url=node["url"],
        at=node.get("submittedAt") or node.get("createdAt") or "",
        edited=bool(node.get("lastEditedAt")),
        state=node.get("state", ""),
    )


def viewer(sitter: Sitter) -> str:
    return str(sitter.github.graphql("query { viewer { login } }", {})["viewer"]["login"])


def may_write(sitter: Sitter, login: str) -> bool:
    """Being a member or a contributor proves nothing, so this asks."""
    try:
        found = sitter.github.get(sitter.route(f"collaborators/{login}/permission"))
    except GitHubError as error:
        if error.status == 404:
            return False
        raise
    return found["permission"] in ("admin", "write")
