"""The demo's data. None of it comes from real viewers, and no figure in the docs is measured on it.

films.csv      well-known films in English and Chinese, model-written; the votes are made up
ratings.csv    synthetic, from scripts/make-sample
judgments.csv  synthetic, from scripts/make-sample
"""

from pathlib import Path

FILMS = Path(__file__).with_name("films.csv")
RATINGS = Path(__file__).with_name("ratings.csv")
JUDGMENTS = Path(__file__).with_name("judgments.csv")
