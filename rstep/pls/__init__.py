"""Regression on principal components and by partial least squares, as in R's pls package."""
