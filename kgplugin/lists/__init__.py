"""`ListReader`: examples and text in, records and questions out.

This is Packer and Embley's ListReader, but it holds the generalisations in weights instead of listing candidate
regexes, so a record may be any number of edits from its example.

1. `tokens` makes a table of words, with their cues and layout.
2. `model` has three classifiers: what starts here, whether a value starts or goes on, and which path it has.
3. `nesting` comes between the first choice and the second, and puts each record under its parent.
4. `adapting` trains a bundled reader on the examples and the unlabelled text, if it finds what they label. Otherwise
   `any_list` takes the text. Where both could serve, the bundled one is kept unless it has twice the other's doubt.
5. `records` makes fields, with their confidence, and `label_questions` chooses what to ask.

No kind or path of the family shape is named here. Features and nesting rules do name classes of cue word that come from
family lists, such as "born" and "children", which have no effect on a text without them. A new cue word needs only a
language file. A new feature or nesting rule needs the bundled readers to be built again.
"""

from kgplugin.lists.labels.example_files import read_examples
from kgplugin.lists.reader import ListReader
from kgplugin.lists.transfer import Repository

__all__ = ["ListReader", "Repository", "read_examples"]
