"""Comparing a result, or a whole script's output, with R's text.

`r_script.run_r` and `python_script.run_python` give what each statement printed. `alignment.align` pairs Python's
outputs with R's, `scripts.compare` judges one statement or a whole script, and `allowances` lists what may differ.
"""
