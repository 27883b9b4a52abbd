"""The equations, the loop and the methods."""
