"""Read a kind of list that no bundled reader knows, from its examples and its unlabelled text.

1. `features` and `tables` describe each word.
2. `evidence` counts how each description goes with each label, in the examples and in the last reading.
3. `prior` turns those counts into scores, in the same way for every kind of list.
4. `chain` labels the whole text at once, records and fields together.
5. `self_training` reads a sample several times, each time with the evidence of the last.
"""
