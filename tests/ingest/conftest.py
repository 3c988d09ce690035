import pytest

from hybrid.ingest.load import load_dataset


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes exactly as given, and returns the path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def train_on(write):
    """Loads Alien, Heat and Up, in that order, with a training file: `train_on(ratings="...")`."""

    def load(fields={}, **files):  # noqa: B006
        catalog = write(
            "three.csv", "id,title,year,votes\n007,Alien,1979,30\n7,Heat,1995,20\n12,Up,2009,10\n"
        )
        return load_dataset(
            catalog, fields=fields, **{role: write(role, text) for role, text in files.items()}
        )

    return load
