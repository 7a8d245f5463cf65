"""From shell text to commands to a verdict."""
