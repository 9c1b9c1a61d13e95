"""What `search` offered and no longer needs."""

CROWD, HOPELESS = 2000, 0.25
PLACE, SUMMARY = "p", "s"
STANDING_BITS = 4
SYMBOLS_PER_WRITE = 1500
