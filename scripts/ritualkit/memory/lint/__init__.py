"""The checks of `ritual lint`. `checks.CHECKS` and `history.CHECKS` list them."""
