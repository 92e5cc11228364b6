"""Comparing the values of variables, and the contents of files."""
