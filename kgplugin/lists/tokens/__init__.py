"""Text to a table of words: their forms, cue words, units and layout."""
