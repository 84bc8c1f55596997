"""Publication F1 on journals with no labels, and after true answers to the reader's first questions.

Usage: journal_answers.py FOLDER, where FOLDER is as for `kgplugin evaluate`. "asserted" is the share of the
publications found that are sure enough to be written, and "right" is the share of those that are cut rightly.
"""

import sys
from collections import Counter
from pathlib import Path

from kgplugin import load_shape
from kgplugin.lines import JournalReader
from kgplugin.lines.assembly import bodies
from kgplugin.lines.evaluation import Issue, read_journals

STOPS = (0, 5, 10, 20)


def dialogue(issue: Issue) -> dict[int, Counter[str]]:
    text, reader = "\n".join(issue.lines) + "\n", JournalReader(load_shape("journal"))
    wanted, counts = bodies(issue.labels).keys(), {}

    def line_at(offset: int) -> int:
        return text.count("\n", 0, offset)

    for answers in range(max(STOPS) + 1):
        reading = reader.read(text)
        if answers in STOPS:
            found, sure = (
                {(line_at(record.start), line_at(record.end) + 1) for record in records}
                for records in (reading.records, reading.sure())
            )
            counts[answers] = Counter(
                wanted=len(wanted), found=len(found), hits=len(found & wanted), sure=len(sure), right=len(sure & wanted)
            )
        for start, end, guess, *_ in reading.questions[:1]:
            assert guess
            reader.teach(text, [guess._replace(kind=issue.labels[line_at(start)])], within=(start, end))
    return counts


def main() -> None:
    print(f"{'journal':12}{'answers':>8}{'F1':>8}{'asserted':>10}{'right':>8}")
    for name, issues in read_journals([Path(sys.argv[1])]).items():
        dialogues = [dialogue(issue) for issue in issues]
        for stop in STOPS:
            total = sum((counts[stop] for counts in dialogues), Counter[str]())
            f1 = 200 * total["hits"] / (total["wanted"] + total["found"])
            asserted, right = total["sure"] / (total["found"] or 1), total["right"] / (total["sure"] or 1)
            print(f"{name:12}{stop:8}{f1:8.1f}{asserted:10.0%}{right:8.0%}")


if __name__ == "__main__":
    main()
