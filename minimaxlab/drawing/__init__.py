"""What figures and explorers share: one look, and a few shapes that recur."""
