"""The functions of R's stats and splines packages that are not models, by topic."""
