"""Plan and apply changes to a user's repository, and undo them."""
