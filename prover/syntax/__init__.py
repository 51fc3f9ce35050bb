"""Text to located statements over kernel terms, and back. Nothing is simplified."""
