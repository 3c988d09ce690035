"""Which encoder does a build use?"""

from collections.abc import Callable, Sequence
from pathlib import Path

from hybrid.analysis.normalize import runs
from hybrid.analysis.wordlists import ENGLISH_STOP
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.errors import InputError
from hybrid.schema.movie import Movie

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SAMPLE = 1000  # plots
_FEW = 0.1  # of the films
_ENGLISH_STOP_SHARE = 0.15  # about 0.4 of English prose, and under 0.1 of its neighbours'
_SENTENCE = 10  # words


def choose_encoder(
    setting: str,
    movies: Sequence[Movie],
    previous: Encoder | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> tuple[Encoder | None, list[str]]:
    """The encoder, and notes for the summary. `previous` is the live generation's.

    `setting` is auto, none, multilingual, a name on Hugging Face, or a folder.
    """
    name = _for_plots(movies) if setting == "auto" else MULTILINGUAL if setting == "multilingual" else setting
    if name == "none":
        return None, []
    if is_folder := Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    if previous and previous.name == name and not is_folder:
        return previous, []

    from hybrid.encoders.pretrained.load import load

    progress("Loading the encoder")
    try:
        return load(name), []
    except InputError as error:
        if setting != "auto":
            raise
        if previous:
            return previous, [f"{error} Kept {previous.name}."]
        return None, [f"{error} Built without one, so descriptions match by their words only."]


def _for_plots(movies: Sequence[Movie]) -> str:
    plots = [movie.plot for movie in movies if movie.plot]
    if len(plots) <= _FEW * len(movies):
        return "none"
    sample = plots[:: len(plots) // _SAMPLE + 1]
    return MULTILINGUAL if sum(map(_is_foreign, sample)) > _FEW * len(sample) else ENGLISH


def _is_foreign(plot: str) -> bool:
    words = runs(plot)
    if 2 * sum(map(str.isascii, words)) < len(words):
        return True
    stop_words = sum(word in ENGLISH_STOP for word in words)
    return len(words) >= _SENTENCE and stop_words < _ENGLISH_STOP_SHARE * len(words)
