"""Everything a query server holds: all that was learned, and nothing of the films' text."""

from dataclasses import dataclass, field

from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.encoders.pretrained.spread import QueryEmbedding, Spread
from hybrid.personal.signals import SIGNALS
from hybrid.personal.similar import Similar
from hybrid.personal.taste import Taste
from hybrid.query.model import QueryModel
from hybrid.ranking.feature_table import NAMES, with_priors
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Lookup
from hybrid.schema.columns import Column


@dataclass
class Norms:
    """What is usual in this catalogue, so that a film added live is measured like the rest."""

    field_lengths: list[float]
    most_votes: float
    usual_votes: float
    mean_rating: float
    rating_spread: float
    latest_year: float


@dataclass(kw_only=True)
class Model(QueryModel):
    ids: Lookup  # id -> doc id
    norms: Norms
    ranker: Scorer  # over `ranking.feature_table.FEATURES`
    taste: Taste = field(default_factory=Taste.blank)
    taste_ranker: Scorer | None = None  # over `personal.signals.SIGNALS`; None if there were no ratings
    visitor_ranker: Scorer | None = None  # the same, for someone known only by their recent likes
    similar: Similar | None = None
    encoder: Encoder | None = None
    spread: Spread | None = None  # of the films' embeddings; None until they have been encoded
    columns: list[Column] = field(default_factory=list)
    trained_queries: Lookup = field(default_factory=lambda: Lookup.of([]))  # of the judgments and clicks

    def __post_init__(self) -> None:
        self.ranker = with_priors(self.ranker.over(NAMES))
        self.taste_ranker = self.taste_ranker and self.taste_ranker.over(list(SIGNALS))
        self.visitor_ranker = self.visitor_ranker and self.visitor_ranker.over(list(SIGNALS))

    def embed(self, text: str) -> QueryEmbedding | None:
        return self.spread.place(self.encoder.encode_query(text)) if self.encoder and self.spread else None
