"""Applying a rule to any number of documents, a batch at a time and in order."""
