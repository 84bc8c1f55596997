"""The entries of a genealogy become one tree.

Every entry makes one choice: it continues an earlier person, is a child of one, follows a brother or sister in a list,
or is a root. The book is read in order, so each choice is weighed against the tree built so far: a lineage in brackets
is compared with the candidate's whole line. The weights are fitted (kgplugin/training/trees). After a first reading,
the easy choices show the book's habits, such as which numbers are carried and in what order the entries come, and the
hard choices are made again. Sure ties are asserted, and the others become questions. A correction or an answer has only
the choices that it bears on made again.
"""
