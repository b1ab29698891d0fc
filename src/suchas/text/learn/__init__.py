"""The default learner for text: from labelled values to a regex."""
