"""SHACL becomes forms.

People spread what they say of one property over several property shapes, several node shapes of a class, `sh:node`
and `sh:and`. All of it holds at once, so a form is built from every node shape that applies to a thing, and a blank
from every constraint on its path. Whatever cannot be met by construction is named in `unknown`.
"""

import re
from collections.abc import Iterable

from rdflib import BNode, Graph, Literal, Namespace, URIRef
from rdflib.namespace import OWL, RDF, RDFS, SKOS
from rdflib.term import Node

from kgplugin.shapes import vocabulary
from kgplugin.shapes.form import Blank, Form, Limits, Term
from kgplugin.shapes.paths import step_name
from kgplugin.shapes.patterns import python_pattern
from kgplugin.shapes.vocabulary import PRIMARY_SOURCE, SOURCE, XSD, local_name

KG, SH = Namespace(vocabulary.KG), Namespace(vocabulary.SH)
YEAR_OF, QUALIFIER_OF = "https://w3id.org/kgplugin/year/", "https://w3id.org/kgplugin/qualifier/"
BOUNDS = ("minInclusive", "minExclusive", "maxInclusive", "maxExclusive")
HARMLESS = {"name", "description", "order", "group", "message", "severity", "deactivated", "node", "and"}
OF_NODES = HARMLESS | {"targetClass", "property", "class", "closed", "ignoredProperties", "nodeKind"}
OF_VALUES = {
    *HARMLESS,
    *BOUNDS,
    *("path", "minCount", "maxCount", "datatype", "class", "nodeKind", "in", "or", "hasValue", "defaultValue"),
    *("pattern", "flags", "minLength", "maxLength", "uniqueLang", "languageIn", "closed"),
    *("qualifiedValueShape", "qualifiedMinCount", "qualifiedMaxCount"),
}


def term_of(node: Node) -> Term:
    if not isinstance(node, Literal):
        return Term(str(node))
    return Term(str(node), str(node.datatype or (RDF.langString if node.language else XSD + "string")), node.language)


def unique(items: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(items))


class Shacl:
    """The forms of one shapes graph. It remembers where each came from, so that it can be edited."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.unknown: dict[str, None] = {}
        self.origins: dict[Form | Blank, list[Node]] = {}
        self._forms: dict[frozenset[Node], Form] = {}
        marks = (SH.targetClass, SH.property)
        found = [*graph.subjects(RDF.type, SH.NodeShape), *(node for mark in marks for node in graph.subjects(mark))]
        self.node_shapes = [node for node in unique(found) if (node, SH.path, None) not in graph and self._on(node)]
        self.node_shapes.sort(key=self._order)
        for mark in (SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf):
            self.unknown |= {f"{self.label(shape)}: sh:{local_name(mark)}": None for shape in graph.subjects(mark)}
        self._targeting: dict[Node, list[Node]] = {}
        for shape in self.node_shapes:
            for target in self._targets(shape):
                self._targeting.setdefault(target, []).append(shape)

    def declared(self) -> dict[str, Node]:
        """The node shapes that say what kind of record they describe."""
        return {str(kind): node for node in self.node_shapes for kind in self.graph.objects(node, KG.kind)}

    def kinds(self) -> dict[str, Node]:
        """The record kinds: those declared, or else the node shapes that are nested in no other, or else all."""
        if declared := self.declared():
            return declared
        named = [node for node in self.node_shapes if self._targets(node) or not isinstance(node, BNode)]
        forms = {self.form([node]): node for node in reversed(named) if self._has_properties([node])}
        held = {blank.form for form in forms for blank in form.flat() if blank.form is not form}
        chosen = [form for form in reversed(forms) if form not in held] or [*reversed(forms)]
        targeted = [form for form in chosen if self._targets(forms[form])]
        return {self.label(forms[form]): forms[form] for form in targeted or chosen}

    def blanks(self) -> list[Blank]:
        return [part for part in self.origins if isinstance(part, Blank)]

    def pin_order(self) -> None:
        """Say the order of the blanks with `sh:order`, since a graph that is saved forgets the order of its file."""
        for nodes in [[*self.kinds().values()], *(self._all([shape], SH.property) for shape in self.node_shapes)]:
            last = max((float(self._text([node], SH.order) or 0) for node in nodes), default=0)
            for order, node in enumerate((n for n in nodes if (n, SH.order, None) not in self.graph), int(last) + 1):
                self.graph.add((node, SH.order, Literal(order)))

    def label(self, shape: Node) -> str:
        return self._text([shape], SH.name, RDFS.label) or self.aliases(shape)[0]

    def aliases(self, shape: Node) -> list[str]:
        """Every name that a user may know a node shape by."""
        local = [] if isinstance(shape, BNode) else [local_name(str(shape))]
        names = [re.sub(r"(?<=.)[-_]?(Node)?[Ss]hape$", "", name) for name in local]
        names += [local_name(str(target)) for target in self._targets(shape)] + local
        names += [str(name) for mark in (KG.kind, SH.name, RDFS.label) for name in self.graph.objects(shape, mark)]
        return names or ["Record"]

    def form(self, start: list[Node], classes: Iterable[Node] = ()) -> Form:
        """The form of a thing that has these shapes and classes."""
        shapes, types = self._applying(start, classes)
        key = frozenset([*shapes, *types])
        if key not in self._forms:
            form = self._forms[key] = Form(self.label(shapes[0]), tuple(map(str, types)))
            self.origins[form] = shapes
            form.closed = self._holds(shapes, SH.closed)
            form.under = self._text(shapes, KG.under)
            self._note(shapes, OF_NODES, form.name)
            if form.closed and types and RDF.type not in self._members(shapes, SH.ignoredProperties):
                self.unknown[f"{form.name}: sh:closed without rdf:type among its sh:ignoredProperties"] = None
            for (path, inverse, _), parts in self._properties(shapes).items():
                self._add(form, path, inverse, parts)
        return self._forms[key]

    def _applying(self, start: list[Node], classes: Iterable[Node]) -> tuple[list[Node], list[Node]]:
        """Each shape brings the shapes that it extends and its class, and each class the shapes that target it."""
        shapes, types = self._with_parts(start), unique(classes)
        while True:
            more_types = unique([*types, *self._all(shapes, SH["class"])])
            for shape in shapes:
                if (targets := self._targets(shape)) and not set(targets) & set(more_types):
                    more_types.append(targets[0])
            more_types = unique(t for sort in more_types for t in self.graph.transitive_objects(sort, RDFS.subClassOf))  # type: ignore[misc]
            more_types = [sort for sort in more_types if isinstance(sort, URIRef)]
            more = self._with_parts([*shapes, *(s for sort in more_types for s in self._targeting.get(sort, ()))])
            if (more, more_types) == (shapes, types):
                return shapes, types
            shapes, types = more, more_types

    def _with_parts(self, start: list[Node]) -> list[Node]:
        shapes = unique(start)
        for shape in shapes:
            parts = [*self.graph.objects(shape, SH.node), *self._members([shape], SH["and"])]
            shapes += [part for part in unique(parts) if part not in shapes and self._on(part)]
        return shapes

    def _properties(self, shapes: list[Node]) -> dict[tuple[str, bool, Node | None], list[Node]]:
        """The property shapes by path, in order. A qualified shape is a blank of its own."""
        found = [node for node in self._all(shapes, SH.property) if self._on(node)]
        found.sort(key=self._order)
        grouped: dict[tuple[str, bool, Node | None], list[Node]] = {}
        for node in found:
            path = self.graph.value(node, SH.path)
            if path is None:
                raise ValueError(f"a property shape of {self.label(shapes[0])} has no sh:path")
            inverse = self.graph.value(path, SH.inversePath)
            if isinstance(inverse or path, URIRef):
                qualified = node if (node, SH.qualifiedValueShape, None) in self.graph else None
                grouped.setdefault((str(inverse or path), bool(inverse), qualified), []).append(node)
            else:
                self.unknown[f"{self.label(shapes[0])}: a path of several steps or alternatives"] = None
        for both in (key[0] for key in grouped if key[2] and (*key[:2], None) in grouped):
            self.unknown[f"{self.label(shapes[0])}: qualified and plain constraints on {local_name(both)}"] = None
        return grouped

    def _add(self, form: Form, path: str, inverse: bool, parts: list[Node]) -> None:
        if path == PRIMARY_SOURCE and set(self._all(parts, SH["class"], SH.datatype, SH.node)) <= {URIRef(SOURCE)}:
            form.sourced = True
            return
        if not inverse and (fixed := self._all(parts, SH.hasValue)):
            form.fixed += [(path, term_of(value)) for value in fixed]
            return
        name = self._text(parts, SH.name) or local_name(path)
        dotted = re.fullmatch(r"([^\W\d][\w ]*\.)+[^\W\d][^.\[\]]*", name)
        *groups, name = name.split(".") if dotted else [step_name(name)]
        holder = form
        for group in groups:
            outer = holder.blanks.setdefault(group, Blank(group, form=Form()))
            if not (outer.form and outer.is_group):
                raise ValueError(f"{group} of {form.name} is both a blank and a group of blanks: rename one")
            holder = outer.form
        name = next(
            numbered
            for n in range(len(holder.blanks) + 1)
            if (numbered := f"{name}{n + 1 if n else ''}") not in holder.blanks
        )
        blank = holder.blanks[name] = Blank(name, path, inverse)
        self.origins[blank] = parts
        self._count(blank, parts)
        self._constrain(blank, form, parts)
        if inverse and blank.form and (path, False, None) in self._properties(self.origins[blank.form]):
            # The thing that leads here is one of them: a marriage of at most two has one spouse to fill in.
            blank.least, blank.most = max(0, blank.least - 1), blank.most and max(1, blank.most - 1)
        if blank.is_date and not form.closed:
            blank.year = self._text(parts, KG.yearIn) or YEAR_OF + path
            blank.qualifier = self._text(parts, KG.qualifierIn) or QUALIFIER_OF + path

    def _count(self, blank: Blank, parts: list[Node]) -> None:
        binding = [part for part in parts if self.graph.value(part, SH.severity) in (None, SH.Violation)]
        blank.least = max(self._numbers(binding, SH.minCount, SH.qualifiedMinCount), default=0)
        most = self._numbers(parts, SH.maxCount, SH.qualifiedMaxCount)
        blank.most = min(most + [1] * self._holds(parts, SH.uniqueLang), default=None)
        blank.joined = self._holds(parts, KG.joined)
        blank.day_first = (None, KG.dayFirst, Literal(True)) in self.graph
        blank.description = self._text(parts, SH.description) or ""
        blank.default = next(map(term_of, self._all(parts, SH.defaultValue)), None)

    def _constrain(self, blank: Blank, form: Form, parts: list[Node]) -> None:
        rules = self._with_parts([*parts, *self._all(parts, SH.qualifiedValueShape)])
        options = [self._with_parts([option]) for option in self._members(rules, SH["or"])]
        literal = [option for option in options if self._all(option, SH.datatype)]
        if options and not literal:
            options.sort(key=lambda option: not self._has_properties(option))
            rules = unique([*rules, *options[0]])
        classes = self._all(rules, SH["class"])
        shapes = [rule for rule in rules if rule not in parts and self._describes_things(rule)]
        where = f"{form.name}.{blank.name}"
        self._note([rule for rule in rules if rule not in shapes], OF_VALUES, where)
        if self._all(rules, SH.hasValue) or SH.BlankNode in self._all(rules, SH.nodeKind):
            self.unknown[f"{where}: a fixed value, or a blank node"] = None
        self._note([rule for option in literal for rule in option], HARMLESS | {"datatype"}, where)
        if len(self._all(rules, SH["or"])) > 1 and literal:
            self.unknown[f"{where}: more than one sh:or"] = None
        blank.datatypes = tuple(
            map(str, self._all(rules, SH.datatype) or self._all([r for option in literal for r in option], SH.datatype))
        )
        for choice in self._members(rules, SH["in"]):
            if str(choice) not in form.classes:
                label = str(choice) if isinstance(choice, Literal) else local_name(str(choice))
                blank.choices[self._text([choice], RDFS.label, SKOS.prefLabel) or label] = term_of(choice)
        blank.limits = self._limits(rules)
        if blank.choices or blank.datatypes:
            return
        if shapes or self._has_properties(shapes, classes):
            blank.form = self.form(shapes, classes)
            return
        kinds = self._all(rules, SH.nodeKind)
        if classes or blank.inverse or any("Literal" not in str(kind) for kind in kinds):
            blank.thing = tuple(map(str, classes))

    def _limits(self, rules: list[Node]) -> Limits | None:
        patterns = (
            python_pattern(str(pattern), self._text([rule], SH.flags) or "")
            for rule in rules
            for pattern in self.graph.objects(rule, SH.pattern)
        )
        limits = Limits(
            tuple(patterns),
            max(self._numbers(rules, SH.minLength), default=None),
            min(self._numbers(rules, SH.maxLength), default=None),
            tuple((bound, term_of(value)) for bound in BOUNDS for value in self._all(rules, SH[bound])),
            tuple(map(str, self._members(rules, SH.languageIn))),
        )
        return None if limits == Limits() else limits

    def _note(self, shapes: list[Node], understood: set[str], where: str) -> None:
        for shape in shapes:
            for predicate in self.graph.predicates(shape):
                if str(predicate).startswith(SH) and (name := local_name(str(predicate))) not in understood:
                    self.unknown[f"{where}: sh:{name}"] = None

    def _describes_things(self, shape: Node) -> bool:
        return (shape, SH.property, None) in self.graph or bool(self._targets(shape))

    def _has_properties(self, shapes: list[Node], classes: Iterable[Node] = ()) -> bool:
        return bool(self._all(self._applying(shapes, classes)[0], SH.property))

    def _targets(self, shape: Node) -> list[Node]:
        is_class = any((shape, RDF.type, sort) in self.graph for sort in (RDFS.Class, OWL.Class))
        return [shape] * is_class + [*self.graph.objects(shape, SH.targetClass)]

    def _order(self, shape: Node) -> float:
        return float(self._text([shape], SH.order) or "inf")

    def _on(self, shape: Node) -> bool:
        return not self._holds([shape], SH.deactivated)

    def _holds(self, nodes: list[Node], predicate: URIRef) -> bool:
        return Literal(True) in self._all(nodes, predicate)

    def _all(self, nodes: list[Node], *predicates: URIRef) -> list[Node]:
        return unique(
            value for predicate in predicates for node in nodes for value in self.graph.objects(node, predicate)
        )

    def _members(self, nodes: list[Node], predicate: URIRef) -> list[Node]:
        return unique(member for head in self._all(nodes, predicate) for member in self.graph.items(head))

    def _numbers(self, nodes: list[Node], *predicates: URIRef) -> list[int]:
        found = [(predicate, str(value)) for predicate in predicates for value in self._all(nodes, predicate)]
        for predicate, value in found:
            if not value.isdecimal():
                raise ValueError(f"sh:{local_name(predicate)} must be a whole number, not {value!r}")
        return [int(value) for _, value in found]

    def _text(self, nodes: list[Node], *predicates: URIRef) -> str | None:
        """The first value, in English where there are several languages."""
        values = self._all(nodes, *predicates)
        values.sort(key=lambda value: not (getattr(value, "language", None) or "en").startswith("en"))
        return str(values[0]) if values else None
