"""`rstep port`: an R script as Python, and the proof that it prints the same."""
