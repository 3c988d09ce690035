"""A genre's spellings are one genre, in English and Chinese. Unfamiliar genres are kept as they are."""

import re
import unicodedata
from functools import lru_cache

# English name | simplified Chinese name | other spellings
_GENRES = """
Action | 动作 | 動作
Adventure | 冒险 | 冒險, adventures
Animation | 动画 | 動畫, animated, 卡通, 动漫, 動漫
Biography | 传记 | 傳記, biopic, biopics, biographical
Children | 儿童 | 兒童, children's, kids
Comedy | 喜剧 | 喜劇, comedies
Crime | 犯罪 |
Disaster | 灾难 | 災難
Documentary | 纪录片 | 紀錄片, 纪录, 紀錄, 记录片, documentaries
Drama | 剧情 | 劇情, dramas
Family | 家庭 |
Fantasy | 奇幻 | 魔幻
Film-Noir | 黑色电影 | 黑色電影, noir
History | 历史 | 歷史, historical
Horror | 恐怖 |
Music | 音乐 | 音樂
Musical | 歌舞 | musicals, 音乐剧, 音樂劇
Mystery | 悬疑 | 懸疑, mysteries
Romance | 爱情 | 愛情, romantic, romances
Science Fiction | 科幻 | sci-fi, sf
Short | 短片 | shorts
Sport | 运动 | 運動, sports, 体育, 體育
Thriller | 惊悚 | 驚悚, thrillers
TV Movie | 电视电影 | 電視電影, tv movies
War | 战争 | 戰爭
Western | 西部 | westerns
Wuxia | 武侠 | 武俠
"""
# "Horror Movies" and "恐怖片" are Horror.
_SUFFIXES = ("movie", "movies", "film", "films", "片", "电影", "電影")
_BREAK = re.compile(r" & | and |/|(?<=[^\x00-\u2e7f]) (?=[^\x00-\u2e7f])")
_TELEVISION = re.compile(r"^TV | TV(?: Shows)?$")
_MOST_WORDS = 12


def _squeeze(spelling: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", spelling).casefold())


def _names() -> dict[str, tuple[str, str]]:
    names = {}
    for line in _GENRES.strip().splitlines():
        english, chinese, others = (part.strip() for part in line.split("|"))
        for spelling in filter(None, [english, chinese, *others.split(",")]):
            names[_squeeze(spelling)] = english, chinese
    return {spelling + suffix: both for spelling, both in names.items() for suffix in _SUFFIXES} | names


_NAMES = _names()
SPELLINGS = _NAMES.keys()  # of the familiar genres, in lower case and run together


def _find(spelling: str) -> tuple[str, str] | None:
    return _NAMES.get(_squeeze(spelling))


def is_genre(spelling: str) -> bool:
    return _find(spelling) is not None


@lru_cache(maxsize=4096)
def genre_name(spelling: str) -> str:
    """The spelling to show, in the language it was given in."""
    if (names := _find(spelling)) is None:
        return spelling.strip()
    return names[0] if _squeeze(spelling).isascii() else names[1]


@lru_cache(maxsize=4096)
def genre_key(spelling: str) -> str:
    """The same for every spelling of a genre, in either language."""
    names = _find(spelling)
    return _squeeze(names[0] if names else spelling) or spelling.strip()


def genre_parts(spelling: str) -> list[str]:
    """Netflix's "TV Action & Adventure" is two genres; its "Faith & Spirituality" stays as it is."""
    parts = [part for part in _BREAK.split(_TELEVISION.sub("", spelling)) if part.strip()]
    parts = [genre for part in parts for genre in _compound(re.split(r"[ –-]+", part.strip())) or [part]]
    return parts if not is_genre(spelling) and any(map(is_genre, parts)) else [spelling]


def _compound(words: list[str]) -> list[str]:
    """ "Science Fiction Horror" is two genres. None, unless every word belongs to a familiar one."""
    for length in range(len(words), 0, -1) if len(words) <= _MOST_WORDS else ():
        if is_genre(first := " ".join(words[:length])):
            rest = _compound(words[length:])
            return [first, *rest] if rest or length == len(words) else []
    return []
