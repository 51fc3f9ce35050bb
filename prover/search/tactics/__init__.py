"""Ways to reduce a goal to simpler ones. `table` lists them."""
