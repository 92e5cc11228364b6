"""The entry points of model selection."""
