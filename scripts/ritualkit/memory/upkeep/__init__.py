"""How facts fade, when a review is due, and the review itself."""
