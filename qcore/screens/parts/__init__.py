"""Controls and views that several screens share."""
