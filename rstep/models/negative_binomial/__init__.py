"""Negative binomial models whose theta is estimated."""
