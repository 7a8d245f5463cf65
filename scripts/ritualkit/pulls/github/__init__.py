"""GitHub and the git remote: addresses, requests, and what their answers mean."""
