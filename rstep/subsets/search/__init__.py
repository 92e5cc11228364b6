"""Searches for the best subsets of columns. Arrays in, records out."""
