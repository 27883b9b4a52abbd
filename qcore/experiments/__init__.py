"""Sweeps over seeds and settings, and the homework's and the textbook's questions answered with them."""
