"""The trusted core: terms, their normal form, the rules of proof and certificate replay."""
