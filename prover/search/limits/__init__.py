"""Limits, orders of growth and "eventually", by expanding each term down to its leading monomial."""
