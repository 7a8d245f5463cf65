"""Logs, facts, decay, lint, review, brief and recall."""
