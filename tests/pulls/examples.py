"""Bodies and kits for the tests to use."""

import shutil

from tests.support.paths import PROJECT


def body(**fields):
    usual = {
        "door": "two-way",
        "blast_radius": "isolated",
        "touches": "[docs]",
        "rollback": "revert",
        "reasons": "[small]",
    }
    lines = "".join(f"{k}: {v}\n" for k, v in (usual | fields).items() if v is not None)
    return f"## Summary\nMake it better.\n\n```merge-risk v1\n{lines}```\n"


def add_kit(sandbox):
    """Commit the kit's scripts where init puts them, without any hook."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "scripts", sandbox / ".ritual/scripts", ignore=ignore)
    sandbox.write(".ritual/manifest.json", '{"files": {}}')
    sandbox.commit("Add the kit")
