"""The title and year in the name of a video file."""

import re

_TECHNICAL = re.compile(
    r"(?<![a-z0-9])(?:(?:480|576|720|1080|2160)[pi]|blu-?ray|(?:b[dr]|dvd|web|hd)-?rip|web-?dl|hd(?:tv|cam)|remux"
    r"|[xh]\.?26[45]|hevc|xvid|divx|10bit)(?![a-z0-9])|\.(?:mkv|mp4|avi|m4v|mov|wmv|rmvb|iso|srt|torrent)$",
    re.IGNORECASE,
)
_FOLDERS = re.compile(r"^(?:[a-z]:)?[\\/].*[\\/]", re.IGNORECASE)
_GROUP = re.compile(r"^(?:\[[^\]]*\]|【[^】]*】)[ .-]*(?=[\[【]?[^\W\d]|\d+\D+\d{4})")
_UP_TO_YEAR = re.compile(r".*\w.*(?<![a-z0-9])(?:19|20)\d\d(?![a-z0-9])", re.IGNORECASE)


def title_in(text: str) -> str:
    """ "Heat 1995", from "[Group] Heat.1995.REMASTERED.1080p.BluRay.mkv". Any other text stays as it is."""
    if text.replace(" ", "").isalpha() or not (technical := _TECHNICAL.search(text.rstrip())):
        return text
    name = _GROUP.sub("", _FOLDERS.sub("", text[: technical.start()]))
    if dated := _UP_TO_YEAR.match(name):  # what follows the year is the edition
        name = dated[0]
    return name.replace(".", " ") if any(map(str.isalnum, name)) else text
