"""What proves the steps of the theorems on polynomials, and builds their networks. None of it is trusted."""
