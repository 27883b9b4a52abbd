"""What running the loop takes: arrays, random numbers, compiling and threads."""
