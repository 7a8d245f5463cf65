"""What needs no real client. tests/clients/test_doctor.py compares the verdicts with theirs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ritualkit import vendors
from ritualkit.core import text
from ritualkit.core.kit import COMMAND
from ritualkit.vendors import trust
from ritualkit.vendors.trust import Machine

KEYS = (
    *("projects", "trust_level", "hooks", "state", "features", "enabled", "disabled", "plugins"),
    *("skills", "external_dirs", "trustedFolders", "hooksConfig", "security", "folderTrust"),
    *("extensions", "command", "name", "Stop", "/repo", "/"),
)
ANYTHING = st.recursive(
    st.sampled_from([None, True, False, 3, "", "trusted", "ritual", "TRUST_PARENT", "$", COMMAND]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
)


def causes(client, files, **env):
    machine = Machine("/repo", "/repo", "/home/dev", env, lambda path: files.get(path, {}))
    return [obstacle.cause for obstacle in vendors.get(client).obstacles(machine)]


@settings(max_examples=60)
@given(st.dictionaries(st.sampled_from(KEYS), ANYTHING))
def test_settings_of_any_shape_give_a_verdict(table):
    machine = Machine("/repo", "/repo", "/home/dev", {}, lambda _: table)
    for vendor in vendors.every():
        assert all(obstacle.remedy.endswith(".") for obstacle in vendor.obstacles(machine))


@pytest.mark.parametrize(
    ("client", "variable", "path", "content"),
    [
        ("codex", "CODEX_HOME", "config.toml", {"projects": {"/repo": {"trust_level": "trusted"}}}),
        ("copilot", "COPILOT_HOME", "config.json", {"trustedFolders": ["/repo"]}),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/trustedFolders.json", {"/repo": "TRUST_FOLDER"}),
        ("pi", "PI_CODING_AGENT_DIR", "trust.json", {"/repo": True}),
    ],
)
def test_a_client_folder_that_was_moved(client, variable, path, content):
    files = {f"/elsewhere/{path}": content}
    assert causes(client, files)
    assert not causes(client, files, **{variable: "/elsewhere"})


def test_a_folder_with_a_similar_name_gives_no_trust():
    assert causes("copilot", {"/home/dev/.copilot/config.json": {"trustedFolders": ["/rep"]}})


def test_an_administrators_policy():
    files = {"/etc/claude-code/managed-settings.json": {"allowManagedHooksOnly": True}}
    assert "allowManagedHooksOnly" in causes("claude", files)[0]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{"url": "http://x/*,}", "a\\"//": [1, 2]}', {}),
        ('\ufeff{"a": 1,\n// "b": [2,]\n"c": 3}', {trust.BOM: 1, trust.COMMENT: 2}),
        ('{\n"a": 1, /* x */\n}', {trust.TRAILING_COMMA: 2, trust.COMMENT: 2}),
        ('{"a": 1, /* x */ "b": 2 /* y */}', {trust.COMMENT: 1}),
    ],
)
def test_what_strict_json_forbids(source, expected):
    assert trust.not_strict_json(text.decode(source.encode())) == expected
