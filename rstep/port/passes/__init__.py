"""The passes from a tree of R to a tree of Python. `pipeline.py` has their order."""
