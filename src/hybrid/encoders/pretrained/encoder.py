"""A pretrained model as the index stores it, and the vector that it gives a text."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Floats, unit

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

type Pooling = Literal["mean", "cls", "max", "lasttoken"]

_QUERY_THREADS = 2  # one short text keeps no more busy
_CHUNK = 256  # documents between two reports


@dataclass
class Encoder:
    """Holding one costs nothing: its arrays are memory-mapped, and its libraries load on first use.

    Each text is run alone. Activations are quantised over a whole batch, so in one a text's vector would
    depend on its neighbours; and on a CPU a batch is no quicker.
    """

    name: str  # on Hugging Face, or a folder
    graph: NDArray[np.uint8]  # ONNX
    tokenizer: NDArray[np.uint8]  # tokenizer.json
    pooling: Pooling = "mean"
    query_prefix: str = ""
    document_prefix: str = ""
    max_tokens: int = 512
    dimensions: int = 0
    multilingual: bool = False
    digest: str = ""  # of all that decides a document's vector

    def encode_query(self, text: str) -> Floats:
        """All of it is read: a text past the model's length is cut into equal windows, which are averaged."""
        head, tail = self._query_frame
        tokens, room = self.tokens(text), self.max_tokens - len(head) - len(tail)
        count = max(-(-len(tokens) // room), 1)
        windows = (tokens[len(tokens) * at // count : len(tokens) * (at + 1) // count] for at in range(count))
        vectors = [self._query_session.encode(head + window + tail) for window in windows]
        return vectors[0] if count == 1 else unit(np.sum(vectors, axis=0))

    def encode_documents(self, texts: Sequence[str]) -> Iterator[Floats]:
        """Their vectors in order, some rows at a time, on every core. Each is cut to the model's length."""
        head, tail = self._frame(self.document_prefix)
        room, session = self.max_tokens - len(head) - len(tail), self._document_session

        def encode(text: str) -> Floats:
            return session.encode(head + self.tokens(text)[:room] + tail)

        with ThreadPoolExecutor(os.process_cpu_count()) as threads:
            for start in range(0, len(texts), _CHUNK):
                yield np.array(list(threads.map(encode, texts[start : start + _CHUNK])))

    def tokens(self, text: str) -> list[int]:
        # A user's "[SEP]" is text like any other.
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids

    def _frame(self, prefix: str) -> tuple[list[int], list[int]]:
        """The tokens that stand before a text, and after it."""
        framed, (word, *_) = self._tokenizer.encode("a").ids, self.tokens("a")
        at = framed.index(word)
        return framed[:at] + self.tokens(prefix.strip()), framed[at + len(self.tokens("a")) :]

    @cached_property
    def _query_frame(self) -> tuple[list[int], list[int]]:
        return self._frame(self.query_prefix)

    @cached_property
    def _tokenizer(self) -> CompiledTokenizer:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(str(self.tokenizer.data, "utf-8"))
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()

    @cached_property
    def _query_session(self) -> _Session:
        return _Session(self, min(_QUERY_THREADS, os.process_cpu_count() or 1))

    @cached_property
    def _document_session(self) -> _Session:
        return _Session(self, 1)


class _Session:
    def __init__(self, encoder: Encoder, threads: int) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # failures are raised as well
        options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores between texts
        self._session: Any = onnxruntime.InferenceSession(
            encoder.graph.tobytes(), options, providers=["CPUExecutionProvider"]
        )
        self._output = [self._session.get_outputs()[0].name]
        self._others = {given.name for given in self._session.get_inputs()} - {"input_ids"}
        self._pooling = encoder.pooling

    def encode(self, tokens: list[int]) -> Floats:
        ids = np.array([tokens], np.int64)
        others = {name: np.full_like(ids, name == "attention_mask") for name in self._others}
        states = self._session.run(self._output, others | {"input_ids": ids})[0]
        states = states.reshape(-1, states.shape[-1]).astype(np.float32, copy=False)  # a graph may pool
        match self._pooling:
            case "mean":
                return unit(states.sum(axis=0))
            case "max":
                return unit(states.max(axis=0))
            case "cls":
                return unit(states[0])
            case "lasttoken":
                return unit(states[-1])
