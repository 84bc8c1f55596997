"""`ListReader`: examples and text in, records and questions out."""

from kgplugin.lists.labels.example_files import read_examples
from kgplugin.lists.reader import ListReader
from kgplugin.lists.transfer import Repository

__all__ = ["ListReader", "Repository", "read_examples"]
