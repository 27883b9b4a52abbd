"""What a host talks to: messages come in, and frames go out."""
