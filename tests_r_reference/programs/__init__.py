"""These modules write small random R programs, and judge whether their ports have R's text and values."""
