"""Git, files, settings, state, clock and errors. Standard library only, and quick to import."""
