"""Finding proofs and counterexamples. Nothing here is trusted: a bug can lose a proof, but never make one.

The way in is `engine`. Beneath it, from the bottom up:

    algebra, solving            taking polynomials apart, with nothing proved
    steps, rewriting, laws      building steps for the kernel
    samples/                    floating-point points, which show what is not worth trying
    facts/                      what is known at a place in a proof, and what follows with no search
    scheduler, costs            the best-first search
    tactics/, limits/, table    its moves
    proving, models/            one search for a proof, and one for a counterexample

`bounds/` and `taylor/` stand above the engine: they reduce goals about networks to goals for it.
"""
