"""Changes facts, threads and logs, and leaves every other byte alone."""
