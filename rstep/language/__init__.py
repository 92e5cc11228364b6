"""R's syntax: its tree, how text becomes one, and how R writes one back."""
