"""What the tests share: real repositories, the real launcher, and the real tools."""
