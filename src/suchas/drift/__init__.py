"""Noticing that a rule no longer fits: the examples' profile, a run's tally, and the review of the two."""

from suchas.drift.profile import Profile, profile_of
from suchas.drift.tally import FieldTally, Tally
from suchas.drift.warnings import Drift, Review, review

__all__ = ["Drift", "FieldTally", "Profile", "Review", "Tally", "profile_of", "review"]
