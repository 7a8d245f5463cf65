"""The checks of `ritual lint`. The tables in `checks` and `history` list them."""
