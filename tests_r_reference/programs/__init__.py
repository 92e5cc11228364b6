"""Small random R programs, and whether their ports print what R prints and end with R's values."""
