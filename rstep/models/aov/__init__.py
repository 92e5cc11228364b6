"""The analysis of variance model."""
