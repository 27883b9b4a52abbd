"""Exact values, from a world's rules."""
