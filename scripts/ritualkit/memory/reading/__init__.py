"""Parses a memory: its facts, threads, logs and archive. Nothing here writes."""
