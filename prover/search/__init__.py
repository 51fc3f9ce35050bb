"""Finding proofs and counterexamples. Nothing here is trusted: a bug can lose a proof, but never make one."""
