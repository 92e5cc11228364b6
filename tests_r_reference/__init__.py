"""This package holds R scripts, what real R printed for them, and the means to replay them. See README.md."""
