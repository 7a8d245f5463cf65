"""What each command would do to a repository. Nothing here knows shell syntax."""
