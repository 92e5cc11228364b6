"""What the models of a response with several classes share."""
