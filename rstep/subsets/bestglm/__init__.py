"""`bestglm` of the R package of that name."""
