"""Search as you type: titles that start with what was typed, then whatever else matches it."""

from itertools import compress
from time import perf_counter

import numpy as np

from hybrid.analysis.analyzer import opening, stem, whole
from hybrid.analysis.fields import Field
from hybrid.analysis.normalize import runs
from hybrid.analysis.titles import without_article
from hybrid.query.depth import OPEN
from hybrid.query.parser import understand
from hybrid.ranking import ranker
from hybrid.schema.filters import ALL
from hybrid.schema.messages import Request, Response
from hybrid.schema.record import TITLE_BYTES
from hybrid.search import page
from hybrid.search.searcher import Searcher
from hybrid.store.candidates import Candidates
from hybrid.store.retrieval import Retrieval, TextRetriever

_POOL = 30
_MOST_TITLES, _LAST_WORDS = 20, 3
_STARTS_SO, _TITLE_BOOST = 100.0, 4.0


def suggest(searcher: Searcher, request: Request) -> Response:
    started = perf_counter()
    model, speller, words = searcher.model, searcher.model.speller, runs(request.query)
    query = understand(model, request.query)
    found = speller.titles.complete("".join(words), min(request.k, _MOST_TITLES)) if words else []
    titles = [whole([speller.titles[position]]) for position in found]
    is_open = bool(words) and not request.query[-1].isspace()
    found = speller.words.complete(words[-1], _LAST_WORDS) if is_open else []
    endings = [speller.words[position] for position in found]
    terms = [stem(ending) for ending in endings] + [whole([*words[-2:-1], ending]) for ending in endings]

    query.known |= model.vocabulary.find(titles + terms)
    title_slot = query.add_slot(dict.fromkeys(titles, _TITLE_BOOST))
    query.add_slot({term: 0.7 for term in terms if term in query.known}, (0.5, 0, 0.5, 0))
    typed = "".join(without_article(words))
    live_slot = query.add_slot({opening([typed]): _TITLE_BOOST} if typed else {})
    leg = TextRetriever(
        query.boosts, max(_POOL, request.k), OPEN.prior_weight, match_all=not request.query.strip()
    )
    recalled = searcher.reader.retrieve(Retrieval(ALL, leg))
    pool = Candidates(recalled.text)
    impacts = pool.impacts(query)
    # A film added live is recalled by its first letters, and the rest of its title may differ.
    is_live, start = impacts[live_slot].any(axis=0), typed.encode()[:TITLE_BYTES]
    goes_on = is_live & np.array([title.startswith(start) for title in pool.titles], bool)
    astray = is_live & ~goes_on & ~impacts[:live_slot].any(axis=(0, 1))
    if astray.any():
        pool = Candidates(list(compress(pool.records, ~astray)))
        impacts, goes_on = impacts[..., ~astray], goes_on[~astray]

    scored = ranker.by_ranker(model, query, pool, impacts)
    # Half a title says little about which film is meant, so the better known leads.
    starts_so = (impacts[title_slot, : Field.ALIAS + 1].any(axis=0) | goes_on) * (1 + 3 * pool.priors)
    scored = scored.plus(ranker.named("title starts so", _STARTS_SO * starts_so))
    hits = page.hits(page.listing(pool, scored), request, searcher.reader, query.words + endings)
    corrected = query.corrected if hits and not titles and not goes_on.any() else None
    return Response(hits, recalled.total - int(astray.sum()), page.took_ms(started), corrected)
