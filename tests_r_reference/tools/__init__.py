"""These programs measure rstep and its checks, or store references of their own."""
