"""Two learners in one world, stepped together."""
