"""The commit reminder, checkpoints and the commit flow."""
