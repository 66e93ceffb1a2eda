"""Neyman-Pearson classification under a strict constraint (Rigollet and Tong)."""
