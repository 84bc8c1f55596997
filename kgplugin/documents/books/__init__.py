"""Find the books among many files, and the one rendering of each that is to be read."""
