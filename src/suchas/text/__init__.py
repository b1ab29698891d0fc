"""Rules for plain text, and how they are learned. Nothing here knows of trees."""
