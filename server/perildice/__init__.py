"""Dice games for Second Life and OpenSimulator. The Python modules are internal: see docs/architecture.md."""
