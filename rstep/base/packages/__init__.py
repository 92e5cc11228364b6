"""Functions of other R packages, with a file for each package."""
