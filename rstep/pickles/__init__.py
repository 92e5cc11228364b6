"""Saved results: what a pickle may hold, and how those of earlier releases are opened."""
