"""Values in, matplotlib Axes out. matplotlib loads on first use."""
