"""What a note says about depth: its claims, its bounds, and what it cites for them."""
