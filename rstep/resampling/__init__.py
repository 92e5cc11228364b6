"""Refitting a model, or repeating a whole selection, on parts of the rows."""
