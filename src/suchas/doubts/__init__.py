"""Where a rule may be wrong: one source of questions for `learn`, `suggest` and the studio."""
