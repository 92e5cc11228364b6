"""From data to model matrices."""
