"""Unordered classes: the multinomial logit model of nnet."""
