"""The package base, with every function of rstep.base that no other package claims."""
