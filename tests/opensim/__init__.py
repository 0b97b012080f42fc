"""A whole match in a real OpenSimulator, with logged-in avatars. It is run by hand: see docs/opensim.md."""
