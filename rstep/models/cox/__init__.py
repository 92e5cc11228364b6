"""Proportional hazards models, as in R's survival package."""
