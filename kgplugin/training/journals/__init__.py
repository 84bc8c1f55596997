"""Invent journals, print them as PDFs, and train the bundled model of journal lines on them."""
