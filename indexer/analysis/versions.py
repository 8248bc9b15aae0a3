"""The versions of the analysis. A model records the one that built it, and is searched by that one."""

# Raise this whenever the same text would give other tokens or stems, and keep what the earlier versions gave.
ANALYSIS_VERSION = 2
FIRST_VERSION = 1  # it left abbreviations and numbers as they were written, and gave every word the stemmer's stem
