"""Closed arithmetic in a note: finding it, reading it every way it may be meant, and recomputing it."""
