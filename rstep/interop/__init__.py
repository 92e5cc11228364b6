"""Files and other libraries."""
