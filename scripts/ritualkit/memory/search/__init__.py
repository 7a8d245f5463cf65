"""`ritual recall`: what can be found, the index, and the ranking."""
