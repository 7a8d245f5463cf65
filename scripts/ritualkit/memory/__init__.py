"""Logs, facts, decay, lint, review, brief and recall, with a package for each job.

The modules at this level answer what the hooks ask at every event, so they import little.
"""
