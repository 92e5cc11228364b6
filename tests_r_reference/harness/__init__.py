"""These modules run scripts in R, store what R printed, and replay them in rstep."""
