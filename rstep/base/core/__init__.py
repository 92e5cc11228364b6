"""R's base package, by topic."""
