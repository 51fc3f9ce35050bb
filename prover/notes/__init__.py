"""Checks of research notes as they are written. The way in is `prover.notes.check.check_note`."""

NOTE_SUFFIXES = frozenset({".md", ".markdown", ".qmd", ".rmd", ".mdx", ".tex", ".txt", ".ipynb"})
