"""k-testable and g-testable, as in "Information Extraction with Tree Automata Induction" by Kosala et al."""
