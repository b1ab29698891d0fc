"""Record rules, and how matches make rows, in text and markup alike."""
