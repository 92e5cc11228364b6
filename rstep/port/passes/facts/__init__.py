"""What follows for the result of a call from its arguments' lengths and bounds. Idioms rest on these facts."""
