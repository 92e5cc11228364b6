"""Mixed models, as R's lme4 fits them."""
