"""The LSL language: a source is parsed, type-checked and translated into Python once, then shared."""
