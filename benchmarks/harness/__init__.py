"""What the benchmarks of cost and load share."""
