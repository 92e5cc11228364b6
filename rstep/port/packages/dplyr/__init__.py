"""The package dplyr."""
