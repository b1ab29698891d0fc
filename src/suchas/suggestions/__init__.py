"""Which documents to label next: those that would correct the most of the rule's likely mistakes."""

from suchas.suggestions.survey import Suggestion, Survey, identity_of, suggest

__all__ = ["Suggestion", "Survey", "identity_of", "suggest"]
