"""R's kinds of value, and how Python's arrays and frames become them."""
