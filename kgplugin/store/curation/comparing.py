"""How two readings of one document differ, which tells a user what a step did."""

from kgplugin.records import SURE, Reading, Record

Changed = list[tuple[Record | None, Record | None]]
"""Records, each as it was and as it is. None stands for one that was not, or is no longer, read."""


def changed_records(before: Reading, after: Reading) -> Changed:
    """Those that give other facts. A confidence that moves and stays on its side of `SURE` is no change."""
    starts = sorted(before.table.differing(after.table))
    pairs = ((before.table.at.get(start), after.table.at.get(start)) for start in starts)
    return [(old, new) for old, new in pairs if _asserted(old) != _asserted(new)]


def _asserted(record: Record | None) -> set[object]:
    if record is None:
        return set()
    sure = ((*field[:3], field.value, field.hedge) for field in record.fields if field.confidence >= SURE)
    return {(record.kind, record.sure_parent, value) for value in sure}
