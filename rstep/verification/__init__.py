"""Comparing a result, or a whole script's output, with the text of R's console."""
