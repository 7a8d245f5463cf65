"""The merge driver's three-way merge, fact by fact."""
