"""Text tables and R's own files."""
