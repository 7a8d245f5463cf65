"""A stateful GitHub on loopback, backed by a real bare repository, for the real gh to talk to.

| Module | Job |
|---|---|
| `hub` | the state: one repository, its pull request, comments, reviews and checks |
| `actions` | workflow runs that a test starts, ends and repeats |
| `rest`, `graph` | the two APIs over that state |
| `schemas` | holds every request and reply to GitHub's published schemas |
| `server` | HTTP, paging and injected faults |
| `shortcut`, `git_shortcut` | spare the bulk of the tests most starts of gh and git |
"""
