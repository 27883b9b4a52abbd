"""Structures that several methods keep in memory."""
