"""Grow and prune a shape. Edits are made to its SHACL graph, so whatever else that says is kept."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from rdflib import RDF, RDFS, XSD, BNode, Literal, URIRef
from rdflib.collection import Collection
from rdflib.term import Node

from kgplugin.errors import InputError
from kgplugin.records import Record
from kgplugin.shapes.form import Blank, Form
from kgplugin.shapes.paths import folded, steps_of
from kgplugin.shapes.shacl import KG, SH, Shacl
from kgplugin.shapes.turtle import default_iri, graph_of_turtle
from kgplugin.shapes.vocabulary import is_iri

if TYPE_CHECKING:
    from kgplugin.shapes.shape import Shape

NAME = re.compile(r"[^.\[\]<>\x00-\x1f]{1,80}")
DATE = (XSD.date, XSD.gYearMonth, XSD.gYear, XSD.string)


class Entry(NamedTuple):
    """What sort of blank to make. `Shape.with_blank` explains the fields."""

    repeats: bool = False
    required: bool = False
    datatype: str | None = None
    choices: tuple[str, ...] = ()
    roles: bool = False
    nested: bool = False


class Draft:
    """A copy of a shape's SHACL graph, to be edited."""

    def __init__(self, shape: "Shape") -> None:
        self.shape = shape
        self.graph = graph_of_turtle(shape.turtle, shape.name)
        self.namespace = default_iri(shape.name) + "#"
        for prefix, namespace in (("sh", SH), ("kg", KG), ("own", self.namespace)):
            self.graph.bind(prefix, namespace, override=False)
        self._reread()
        self.shacl.pin_order()
        if not self.shacl.declared():  # a new nested form or kind must not change which the roots are
            for kind, node in self.shacl.kinds().items():
                self.graph.add((node, KG.kind, Literal(kind))).add((node, KG.anyKind, Literal(True)))

    def turtle(self) -> str:
        self.graph.set((URIRef(self.shape.iri), KG.reader, Literal(self.shape.reader)))
        return self.graph.serialize()

    def add_kind(self, kind: str) -> "Draft":
        if kind not in self.shacl.kinds():
            self.graph.add((self._new_form(_checked(kind)), KG.kind, Literal(kind)))
            self._reread()
        return self

    def add_records(self, records: Iterable[Record]) -> "Draft":
        wanted: dict[tuple[str, str], bool] = {}
        for record in records:
            self._root(record.kind)
            for path, count in Counter(field.path for field in record.fields).items():
                wanted[record.kind, path] = wanted.get((record.kind, path), False) or count > 1
        for (kind, path), repeats in wanted.items():
            self.add_blank(kind, path, Entry(repeats), replace=False)
        return self

    def add_blank(self, kind: str, path: str, entry: Entry, replace: bool = True) -> "Draft":
        if entry.roles and not entry.choices:
            raise InputError(f"{path} is to give roles: name them as its choices")
        steps = steps_of(path)
        for at, (name, index) in enumerate(steps):
            last = at == len(steps) - 1
            wanted = entry if last else Entry(nested=True)
            form, groups, blank = self._find(kind, [step for step, _ in steps[: at + 1]])
            if blank and last and replace and not (blank.form and entry.nested):
                self._put(form, groups, name, wanted._replace(repeats=entry.repeats or index > 1), blank)
            elif not blank:
                self._put(form, groups, _checked(name, groups), wanted._replace(repeats=wanted.repeats or index > 1))
            elif bool(blank.form) != wanted.nested:
                takes = "holds other blanks" if blank.form else "takes a value"
                raise InputError(f"{path} does not fit shape {self.shape.name}: {name} {takes}")
            elif last and replace:
                self._recount(blank, entry.repeats, entry.required)
            elif blank.most is not None and max(index, 1 + wanted.repeats) > blank.most:
                self._recount(blank, True, blank.least > 0)
            self._reread()
        return self

    def recount_blank(self, kind: str, path: str, repeats: bool, required: bool) -> "Draft":
        self._recount(self._existing(kind, path)[1], repeats, required)
        return self

    def rename_blank(self, kind: str, path: str, name: str) -> "Draft":
        """A property that was named after the blank follows it, so that the old name is free again."""
        groups, blank = self._existing(kind, path)
        if not path:
            node = self.shacl.kinds()[blank.name]
            self.graph.remove((node, KG.kind, Literal(blank.name))).add((node, KG.kind, Literal(_checked(name))))
            return self
        steps = [*groups, _checked(name, groups)]
        for rest, inner in blank.form.opened().items() if blank.form and blank.is_group else [("", blank)]:
            whole = [*steps, *filter(None, rest.split("."))]
            for node in self.shacl.origins[inner]:
                self.graph.set((node, SH.name, Literal(".".join(whole))))
                if str(self.graph.value(node, SH.path)).startswith(self.namespace):
                    self.graph.set((node, SH.path, self._property(whole)))
        return self

    def remove_blank(self, kind: str, path: str) -> "Draft":
        before, blank = self._reachable(), self._existing(kind, path)[1]
        if path:
            for inner in blank.form.flat() if blank.form and blank.is_group else [blank]:
                self._remove(inner)
        else:
            self.graph.remove((None, KG.kind, Literal(blank.name)))
        self._reread()
        for node in before - self._reachable():
            if str(node).startswith(self.namespace):
                self._erase(node)
        return self

    def _reread(self) -> None:
        self.shacl = Shacl(self.graph)

    def _reachable(self) -> set[Node]:
        self._reread()
        for node in self.shacl.declared().values():
            self.shacl.form([node])
        return {node for nodes in self.shacl.origins.values() for node in nodes}

    def _root(self, kind: str) -> Form:
        kind = root.name if (root := self.shape.root(kind)) else kind
        return self.add_kind(kind).shacl.form([self.shacl.kinds()[kind]])

    def _existing(self, kind: str, path: str) -> tuple[list[str], Blank]:
        """A blank with the groups that it is in, or with no path the root of a kind."""
        blank = self.shape.blank(kind, path)
        if blank is None:
            raise InputError(f"shape {self.shape.name} has no {path or 'kind'} {'in ' * bool(path)}{kind}")
        if not path:
            return [], blank
        _, groups, drafted = self._find(kind, [name for name, _ in steps_of(path)])
        assert drafted
        return groups, drafted

    def _find(self, kind: str, names: list[str]) -> tuple[Form, list[str], Blank | None]:
        """The form that the last step belongs to, the groups between them, and the step's blank if it has one."""
        form = holder = self._root(kind)
        groups: list[str] = []
        for name in names[:-1]:
            blank = holder.blanks[name]
            assert blank.form
            holder = blank.form
            form, groups = (form, [*groups, name]) if blank.is_group else (holder, [])
        return form, groups, holder.blanks.get(names[-1])

    def _put(self, form: Form, groups: list[str], name: str, entry: Entry, old: Blank | None = None) -> None:
        graph, node, shapes = self.graph, BNode(), self.shacl.origins[form]
        # A role with no blanks of its own grows with the shape that it extends, so that paths still compose.
        owner = next((shape for shape in shapes if (shape, SH.property, None) in graph), shapes[0])
        orders = [float(str(graph.value(other, SH.order) or 0)) for other in graph.objects(owner, SH.property)]
        order: Node = Literal(int(max(orders, default=0)) + 1)
        path = self._property([*groups, name])
        if old and old.is_group:
            raise InputError(f"{name} holds other blanks: remove it first")
        if old:
            origin = self.shacl.origins[old][0]
            order = graph.value(origin, SH.order) or order
            path = path if old.inverse or old.property == str(RDF.type) else URIRef(str(old.property))
            for kept in (SH.description, KG.yearIn, KG.qualifierIn, KG.joined):
                for value in graph.objects(origin, kept):
                    graph.add((node, kept, value))
            self._remove(old)
        graph.add((owner, SH.property, node)).add((node, SH.name, Literal(".".join([*groups, name]))))
        graph.add((node, SH.order, order)).add((node, SH.path, RDF.type if entry.roles else path))
        if entry.nested:
            graph.add((node, SH.node, self._new_form(_camel_case([*groups, name]))))
        elif entry.roles:
            roles, among = [self._role(choice, form) for choice in entry.choices], BNode()
            graph.add((node, SH.qualifiedValueShape, among)).add((among, SH["in"], self._list(roles)))
        elif entry.choices:
            graph.add((node, SH["in"], self._list(map(Literal, entry.choices))))
        elif entry.datatype == "date":
            options = [BNode() for _ in DATE]
            graph.addN((option, SH.datatype, datatype, graph) for option, datatype in zip(options, DATE, strict=True))
            graph.add((node, SH["or"], self._list(options)))
        else:
            graph.add((node, SH.datatype, _datatype(entry.datatype or "string")))
        self._set_counts(node, entry.repeats, entry.required)

    def _property(self, steps: list[str]) -> Node:
        local = _camel_case(steps)
        return URIRef(self.namespace + quote(local[0].lower() + local[1:]))

    def _recount(self, blank: Blank, repeats: bool, required: bool) -> None:
        if blank.is_group:
            raise InputError(f"{blank.name} is a group of blanks, and cannot repeat or be required")
        for node in self.shacl.origins[blank]:
            self._set_counts(node, repeats, required)

    def _set_counts(self, node: Node, repeats: bool, required: bool) -> None:
        qualified = (node, SH.qualifiedValueShape, None) in self.graph
        least, most = (SH.qualifiedMinCount, SH.qualifiedMaxCount) if qualified else (SH.minCount, SH.maxCount)
        self.graph.remove((node, least, None)).remove((node, most, None))
        if required or qualified:  # a qualified shape must have a count
            self.graph.add((node, least, Literal(int(required))))
        if not repeats:
            self.graph.add((node, most, Literal(1)))

    def _new_form(self, name: str) -> Node:
        local, number = quote(re.sub(r"[^\w-]", "", name)), 1
        while (URIRef(f"{self.namespace}{local}{number if number > 1 else ''}Shape"), None, None) in self.graph:
            number += 1
        sort = URIRef(f"{self.namespace}{local}{number if number > 1 else ''}")
        node = URIRef(f"{sort}Shape")
        self.graph.add((node, RDF.type, SH.NodeShape)).add((node, SH.targetClass, sort))
        return node

    def _role(self, label: str, form: Form) -> Node:
        role = URIRef(self.namespace + quote(label.replace(" ", "")) + "Role")
        self.graph.add((role, RDFS.label, Literal(label)))
        for sort in form.classes[:1]:
            self.graph.add((role, RDFS.subClassOf, URIRef(sort)))
        return role

    def _list(self, members: Iterable[Node]) -> Node:
        return Collection(self.graph, BNode(), list(members)).uri

    def _remove(self, blank: Blank) -> None:
        for node in self.shacl.origins[blank]:
            self.graph.remove((None, SH.property, node))
            self._erase(node)

    def _erase(self, node: Node) -> None:
        """Remove what is said of a node, and of the blank nodes that only it refers to."""
        values = [*self.graph.objects(node)]
        self.graph.remove((node, None, None))
        for value in values:
            if isinstance(value, BNode) and (None, None, value) not in self.graph:
                self._erase(value)


def _checked(name: str, groups: Sequence[str] = ()) -> str:
    if not NAME.fullmatch(name) or not folded(name):
        raise InputError(f"{name!r} cannot name a blank or a kind: give a word or a few, with none of . [ ] < >")
    if groups and not name[0].isalpha():
        raise InputError(f"{name!r} cannot name a blank in {groups[-1]}: start with a letter")
    return name


def _camel_case(steps: list[str]) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", " ".join(steps)))


def _datatype(name: str) -> URIRef:
    if not (is_iri(name) or name in XSD):
        raise InputError(f'{name!r} is no datatype: give "string", "date", "integer", "decimal" or an IRI')
    return URIRef(name) if ":" in name else XSD[name]
