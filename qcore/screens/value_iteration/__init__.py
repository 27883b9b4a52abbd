"""Step value iteration, policy evaluation and policy iteration in the shared run's world."""
