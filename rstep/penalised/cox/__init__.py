"""What the Cox family of `glmnet` adds: its response, its likelihood, its iteration and its measures."""
