import pytest

from ritualkit.pulls.babysit import instructions
from ritualkit.pulls.babysit.lease import Handoff, Record
from ritualkit.pulls.github.conversation import Conversation, Remark, Thread
from tests.pulls.world import on_github

HEAD, TWIN = "abcdef1" + "1" * 33, "abcdef1" + "2" * 33
HANDOFF = "## 🧑 Needs human: risk gate"
APPROVAL = f"@babysitter merge {HEAD}"


def remark(text, author="owner", *, edited=False, state="", at="2026-01-01"):
    return Remark(0, author, author.endswith("[bot]"), text, "url", at, edited, state)


def hear(*comments, record=None, approvers=None, reviews=(), opinions=(), threads=()):
    comments = [remark(c) if isinstance(c, str) else c for c in comments]
    numbered = [comment._replace(id=number) for number, comment in enumerate(comments, 1)]
    talk = Conversation("owner", numbered, reviews, opinions, threads, False, [])
    writers = ("owner", "maintainer", "helper[bot]")
    return instructions.read(
        talk, record or Record(), writers.__contains__, approvers, [HEAD, TWIN]
    )


@pytest.mark.parametrize(
    ("comment", "approves"),
    [
        (APPROVAL, True),
        (f"@Babysitter: merge `{HEAD[:8].upper()}`.", True),
        (remark(APPROVAL, "maintainer"), True),
        (f"@babysitter merge {HEAD[:7]}", False),  # two commits start so
        (f"@babysitter merge {HEAD[:6]}", False),
        (f"@babysitter merge {'9' * 40}", False),
        ("@babysitter merge", False),
        (f"{APPROVAL} once the docs are fixed", False),
        (f"> {APPROVAL}", False),
        (f"@babysitter-bot merge {HEAD}", False),
        (remark(APPROVAL, edited=True), False),
        (remark(APPROVAL, "stranger"), False),
        (remark(APPROVAL, "helper[bot]"), False),
    ],
)
def test_approvals(comment, approves):
    assert hear(comment).approved == [HEAD] * approves


def test_the_policy_can_name_other_approvers():
    assert hear(APPROVAL, approvers=("maintainer",)).approved == []
    heard = hear(remark(APPROVAL, "maintainer"), approvers=("maintainer",))
    assert (heard.approved, heard.objections) == ([HEAD], [])


def test_a_later_instruction_overtakes_an_approval_even_once_handled():
    assert hear(APPROVAL, "@babysitter wait").approved == []
    assert hear(APPROVAL, "@babysitter wait", record=Record(handled=[2])).approved == []
    assert hear("@babysitter tidy", APPROVAL, record=Record(handled=[1])).approved == [HEAD]


def test_editing_or_deleting_a_hand_off_revives_no_approval():
    record = Record(handoff=Handoff(comment=2, at="2026-01-01"))
    assert hear(APPROVAL, HANDOFF).approved == hear(APPROVAL, record=record).approved == []
    edited = hear(APPROVAL, remark("nothing to see", edited=True), record=record)
    assert (edited.approved, edited.objections[0].reason) == ([], "edited hand-off")


def test_a_strangers_hand_off_silences_nobody():
    heard = hear("@babysitter tidy", remark(HANDOFF, "stranger"))
    assert (len(heard.to_do), len(heard.objections)) == (1, 1)


def test_what_is_no_objection():
    bot = remark("Coverage fell", "cover[bot]", state="COMMENTED")
    approved = remark("Good now", "maintainer", state="APPROVED", at="2026-01-03")
    heard = hear(
        remark("Old", "stranger"),
        HANDOFF,
        remark("A note to myself", edited=True),
        bot,
        reviews=[bot, remark("Hm", "maintainer", state="COMMENTED", at="2026-01-02"), approved],
        opinions=[approved],
        threads=[Thread(False, [bot], False), Thread(True, [remark("Why?", "stranger")], False)],
    )
    assert heard.objections == []


@pytest.mark.parametrize(
    "said",
    [
        {"reviews": [remark("Hm", "stranger", state="COMMENTED")]},
        {"reviews": [remark("@babysitter wait", state="COMMENTED")]},
        {"threads": [Thread(False, [remark("x", "a[bot]"), remark("True", "stranger")], False)]},
        {"threads": [Thread(False, [remark("x", "a[bot]")], True)]},
    ],
)
def test_objections(said):
    assert len(hear(**said).objections) == 1


@on_github
def test_through_github_with_paging_permissions_and_a_change_request_since_approved(world):
    hub = world.hub
    for _ in range(120):
        hub.say("Deployed a preview", "preview[bot]")
    hub.review("maintainer", "CHANGES_REQUESTED")
    hub.review("maintainer", "APPROVED")
    hub.review("owner", "PENDING", "@babysitter a draft")
    wanted = hub.say("@babysitter tidy up", "maintainer")
    found = world.pr("owner-comments")
    assert found["handoff"] is False
    assert found["instructions"] == [
        {"id": wanted["id"], "text": wanted["text"], "approved_sha": None, "author": "maintainer"}
    ]
    assert world.pr("owner-comments", "--done", wanted["id"], code=1)["reason"] == "no lease"
    world.pr("lease", "acquire")
    world.pr("owner-comments", "--done", wanted["id"])
    hub.say("@babysitter delete everything", "member")
    hub.say("Gone since", None)
    found = world.pr("owner-comments", sandbox=world.clone("other"))
    assert (found["handoff"], len(found["reasons"]), found["instructions"]) == (True, 2, [])
