"""A seeded evening of every game in the simulated region, over a bad network: python -m tests.evening."""
