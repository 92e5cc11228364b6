sizes <- numeric(2)
for (i in 1:2) {
  sizes[i] <- i * 2
  plot(1:i)
}
