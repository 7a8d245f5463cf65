"""Babysitting pull requests, the risk gate, and GitHub."""

POLICY_FILE = ".merge-risk.json"
