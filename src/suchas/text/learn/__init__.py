"""The default text learner: genetic programming whose seeds and mutations are guided by the examples."""
