"""HTTP: thin layers over the referee and the screens."""
