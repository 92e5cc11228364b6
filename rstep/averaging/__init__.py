"""Ranking and averaging models, as R's MuMIn package does."""
