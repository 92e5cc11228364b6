"""Plainer Python for the calls of helpers, wherever what is known makes it mean the same. Each module is a topic."""
