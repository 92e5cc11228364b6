"""Comparing printed text.

`alignment.align` pairs Python's outputs with R's, `scripts.compare` judges one statement or a whole script,
`objects` judges a result, and `allowances` lists what may differ.
"""
