"""The hearing benchmark, its own corpus, and the fitting of the verdict's weights."""
