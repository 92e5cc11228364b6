"""R as typed Python. Each node is lowered once, and carries its kind from then on."""
