"""Ordered classes: the cumulative link models of MASS."""
