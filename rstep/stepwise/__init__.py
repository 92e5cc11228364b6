"""Selection one term at a time: `step`, `stepAIC`, `step_p`, `add1` and `drop1`."""
