"""What the methods that choose among columns, and not terms, share: their input, and fitting their choice."""
