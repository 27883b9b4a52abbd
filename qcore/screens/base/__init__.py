"""What every screen is made of: its contract, its options and the visitor's workspace."""
