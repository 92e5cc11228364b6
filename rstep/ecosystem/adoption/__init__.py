"""Fitted statsmodels models as rstep's, and back. Nothing imports this package until one is met."""
