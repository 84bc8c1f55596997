"""SHACL becomes a `Shape`, a tree of blanks, and back."""

from kgplugin.shapes.form import Blank, Form, Limits, Term
from kgplugin.shapes.loading import bundled_shapes, load_shape
from kgplugin.shapes.paths import step_name, steps_of
from kgplugin.shapes.shape import Shape, parse_shape

__all__ = [
    "Blank",
    "Form",
    "Limits",
    "Shape",
    "Term",
    "bundled_shapes",
    "load_shape",
    "parse_shape",
    "step_name",
    "steps_of",
]
