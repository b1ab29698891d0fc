"""Showing rules, scores and documents to people, in a terminal or a notebook."""
