"""Validates a query against GitHub's schema, and executes it on the hub."""

import functools

import graphql

from tests.pulls.standin import schemas
from tests.pulls.standin.hub import VIEWER


@functools.cache
def _parsed(query):
    document = graphql.parse(query)
    assert graphql.validate(schemas.graph(), document) == []
    return document


def execute(hub, request):
    root = {"viewer": {"login": VIEWER}, "repository": _repository(hub)}
    document, variables = _parsed(request["query"]), request["variables"]
    result = graphql.execute_sync(schemas.graph(), document, root, variable_values=variables)
    assert not result.errors, result.errors
    return {"data": result.data}


def _connection(items):
    def page(_info, first, after=None, **_):
        assert first <= 100
        start = int(after or 0)
        nodes = items[start : start + first]
        end = start + len(nodes)
        cursor = str(end) if nodes else None
        return {"nodes": nodes, "pageInfo": {"hasNextPage": end < len(items), "endCursor": cursor}}

    return page


def _remarks(remarks):
    return _connection(
        [
            {
                "fullDatabaseId": str(remark["id"]),
                "body": remark["text"],
                "url": remark["url"],
                "state": remark.get("state"),
                "createdAt": remark["at"],
                "submittedAt": remark["at"],
                "lastEditedAt": remark["at"] if remark["edited"] else None,
                "author": _author(remark["author"]),
            }
            for remark in remarks
        ]
    )


def _author(login):
    """GraphQL gives a bot's login without its suffix, and a deleted account as null."""
    kind = "Bot" if login and login.endswith("[bot]") else "User"
    return login and {"__typename": kind, "login": login.removesuffix("[bot]")}


def _repository(hub):
    deciding = ("APPROVED", "CHANGES_REQUESTED")
    opinions = {review["author"]: review for review in hub.reviews if review["state"] in deciding}
    threads = [
        {"isResolved": t["resolved"], "comments": _remarks(t["comments"])} for t in hub.threads
    ]
    return {
        "pullRequests": _connection([{"number": number} for number in hub.stacked]),
        "pullRequest": {
            "isMergeQueueEnabled": hub.queue,
            "comments": _remarks(hub.comments),
            "reviews": _remarks(hub.reviews),
            "latestOpinionatedReviews": _remarks(opinions.values()),
            "reviewThreads": _connection(threads),
        },
    }
