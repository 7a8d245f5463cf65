"""Load and check skills."""
