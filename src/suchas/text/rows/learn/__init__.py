"""Learning a rule for whole rows. docs/methods-rows.md describes the method."""
