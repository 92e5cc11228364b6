"""R's formula language, without data: grammar, term algebra, rewriting and scopes."""
