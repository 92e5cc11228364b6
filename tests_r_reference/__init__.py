"""R scripts, what real R printed for them, and the means to replay them in rstep. See docs/parity.md."""
