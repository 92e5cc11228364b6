"""R's formulas, without data: term algebra, rewriting and scopes."""
