"""A proof checker for depth-separation claims about neural networks."""
