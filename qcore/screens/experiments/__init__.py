"""The homework's experiments, the textbook's and a free sweep, each over many seeds."""
