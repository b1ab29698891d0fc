"""Learning a rule for whole rows. docs/methods-text.md describes the method."""
