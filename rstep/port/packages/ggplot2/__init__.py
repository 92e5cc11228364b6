"""The package ggplot2, as plotnine."""
