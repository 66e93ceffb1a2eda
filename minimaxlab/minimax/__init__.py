"""Minimax classification with box constraints on the priors (Gilet, Barbosa and Fillatre)."""
