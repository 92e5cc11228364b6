"""Arrays in, records out."""
