"""A table: its seats, host, house rules, match and deadlines. No SQL here, and time is passed in."""
