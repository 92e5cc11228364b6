"""Comparing a result with R's text, or a Python script's run with an R script's.

`running` runs each side in a copy of the user's folder. R's run is a `run.Record`, which `record_file` stores.
`comparison` judges a script against a record, by `text`, `values` and `selections`.
"""
