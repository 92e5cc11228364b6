"""Silent searches over models."""
