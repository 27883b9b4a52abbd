"""Hosts carry a browser's events to the screens, and their frames back. They decide nothing."""
