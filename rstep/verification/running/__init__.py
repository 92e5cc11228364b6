"""Running a script, in R or in Python, where it can harm nothing."""
