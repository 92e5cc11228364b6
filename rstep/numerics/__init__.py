"""The numerical methods that several features share. Arrays in, records out."""
