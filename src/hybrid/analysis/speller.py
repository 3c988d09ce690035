"""The catalogue's own spellings, for correcting what people type."""

from dataclasses import dataclass

from hybrid.analysis.lexicon import Lexicon
from hybrid.schema.arrays import Blobs, Ints, Lookup


@dataclass
class Speller:
    seen: Lookup  # every word as written, and every two title words run together
    cuts: Ints  # for each of those, where titles part it; -1 if they write it as one word; else 0
    words: Lexicon  # the words worth correcting to
    titles: Lexicon  # every spelling of every title, run together
    written: Blobs  # for each of those, the title as the catalogue writes it
