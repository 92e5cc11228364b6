"""Survival curves, and the tests and checks of survival analysis, as in R's survival package."""
