"""Taking a pull request from opened to merged, or handing it to a human."""
