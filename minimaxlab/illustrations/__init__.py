"""Mathematics that only the course's pictures need: small cases in full, and many runs at once."""
