"""Sweeps over seeds and settings, and the homework's questions answered with them."""
