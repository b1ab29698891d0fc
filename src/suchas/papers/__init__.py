"""The two published methods, implemented faithfully."""
