"""Pull requests: babysitting, the risk gate and GitHub."""
