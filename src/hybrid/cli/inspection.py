"""`hybrid kibana` and `hybrid export-vectors`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import hybrid
from hybrid.cli.options import DEFAULT_INDEX, EsUrl, IndexName
from hybrid.cli.terminal import counted, say, show, show_json
from hybrid.evaluate.inspection import projector


def kibana(
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="Kibana, as in http://localhost:5601.")
    ] = None,
    only_print: Annotated[bool, Option("--print", help="Print the objects, to import them by hand.")] = False,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Install a data view, search and dashboard in Kibana."""
    from hybrid.evaluate.inspection.kibana import install, saved_objects

    if only_print == bool(url):
        raise BadParameter("give either Kibana's URL or --print.", param_hint="--url")
    if es:
        hybrid.open(name, es=es).store.live()  # a mistyped name would give an empty dashboard
    if url:
        dashboard = install(url, name)
        say(f'Installed a data view, a saved search and a dashboard for "{name}".')
        show(dashboard)
    else:
        for saved in saved_objects(name):
            show_json(saved)


def export_vectors(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder, or an earlier export.")],
    limit: Annotated[
        int, Option(min=1, max=projector.MAX_POINTS, metavar="N", help="At most this many films, and words.")
    ] = projector.MAX_POINTS,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Write film and word vectors for TensorBoard's projector."""
    counts = projector.export(hybrid.open(name, es=es).searcher(), folder, limit)
    say(
        f"Wrote {counted(counts['films'], 'film')} and {counted(counts['words'], 'word')}. "
        f"To see them: tensorboard --logdir {shlex.quote(str(folder))}"
    )
