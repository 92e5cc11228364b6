"""Values in, R's console text out."""
