"""The method `separate-and-conquer`, as published.

A. Bartoli, A. De Lorenzo, E. Medvet and F. Tarlao, "Learning Text Patterns using Separate-and-Conquer
Genetic Programming". Sections, steps and formulas named in this package are that paper's.
"""
