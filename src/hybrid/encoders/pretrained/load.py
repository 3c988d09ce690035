"""From a model's name, or its folder, to an encoder."""

from contextvars import copy_context
from fnmatch import fnmatch
from io import StringIO
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, model_info, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError
from tqdm import tqdm

from hybrid.encoders.pretrained import folder
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.errors import InputError
from hybrid.progress import report

_TIMEOUT = 10  # seconds to wait for the hub's first answer


def load(name: str) -> Encoder:
    """A folder of that name is read. Any other is downloaded, once, into Hugging Face's own cache."""
    # The errors of the hub's client, onnxruntime, tokenizers and safetensors share no other base.
    try:
        path = Path(name) if Path(name).is_dir() else _download(name)
    except HFValidationError as error:
        raise InputError(f"The encoder {name} is neither a folder nor a name on Hugging Face.") from error
    except Exception as error:
        if (cached := _cached(name)) is None:
            raise InputError(f"Cannot download the encoder {name} ({_cause(error)}).") from error
        path = cached
    try:
        return folder.read(path, name)
    except Exception as error:
        raise InputError(f"Cannot use the encoder {name} ({_cause(error)}).") from error


def _download(name: str) -> Path:
    """Only the settings and the best one file of weights: a repository may hold gigabytes of others."""
    info = model_info(name, timeout=_TIMEOUT)
    files = [file.rfilename for file in info.siblings or ()]
    path = Path(hf_hub_download(name, "config.json", tqdm_class=_Progress)).parent
    settings = [file for file in files if any(fnmatch(file, pattern) for pattern in folder.SETTINGS)]
    for file in settings + [file for file in folder.weight_files(path) if file in files][:1]:
        hf_hub_download(name, file, revision=path.name, tqdm_class=_Progress)
    return path


def _cached(name: str) -> Path | None:
    try:
        path = Path(snapshot_download(name, allow_patterns=folder.SETTINGS, local_files_only=True))
    except LocalEntryNotFoundError:
        return None
    return path if any((path / file).is_file() for file in folder.weight_files(path)) else None


class _Progress(tqdm):  # type: ignore[misc]
    """Reports to whoever listens to the build, from whichever thread downloads, and prints nothing."""

    def __init__(self, **options: Any) -> None:
        self._context = copy_context()
        super().__init__(**options | {"file": StringIO()})

    def display(self, *_: Any, **__: Any) -> None:
        if self.total:
            self._context.copy().run(report, self.n, self.total)


def _cause(error: Exception) -> str:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the hub answered {status}"  # its own message quotes the address, which may hold a password
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
