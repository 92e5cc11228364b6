"""The best subsets: `regsubsets`, `leaps`, `bestglm` and `all_subsets`."""
