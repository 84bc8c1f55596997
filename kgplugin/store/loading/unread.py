"""Tell the user which lines of a document the reader could not read."""

from kgplugin.records import Reading

MOST_NAMED = 5


def unread_notes(name: str, text: str, reading: Reading) -> tuple[str, ...]:
    """One note, or none. Lines count in `kgplugin text`."""
    if not reading.unread:
        return ()
    lines = [[text.count("\n", 0, at) + 1 for at in span] for span in reading.unread[:MOST_NAMED]]
    named = ", ".join(f"{first}-{last}" if first < last else f"{first}" for first, last in lines)
    more = f" and {len(reading.unread) - MOST_NAMED:,} more stretches" * (len(reading.unread) > MOST_NAMED)
    advice = "nothing in them is asserted. If they are a list, teach a record of it"
    return (f"{name}: lines {named}{more} are unlike the lists that the reader knows: {advice}",)
