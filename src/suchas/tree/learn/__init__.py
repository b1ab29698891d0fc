"""The default learner for HTML and XML: a few tests on a node and its ancestors, found by beam search."""
