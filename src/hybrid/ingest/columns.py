"""Which column is which field, in English and Chinese exports."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from hybrid.errors import RequestError


def squeeze(column: str) -> str:
    """Spellings such as "Release Date (US)", "release_date" and "releaseDate" are one name."""
    plain = unicodedata.normalize("NFKC", column[:200]).casefold()
    return re.sub(r"(?<=\w)\s*[(\[].*|[\W_]+", "", plain)


@dataclass(frozen=True)
class Schema:
    """What one kind of file holds."""

    role: str
    names: Mapping[str, str]  # field -> its usual column names, squeezed, likeliest first
    required: tuple[str, ...]
    lists: tuple[str, ...] = ()  # fields that gather several columns: Star1, Star2, ...
    headless: tuple[tuple[str, tuple[str, ...]], ...] = ()  # layouts with no header: delimiters, columns
    bulky: bool = False  # whether it runs to millions of short rows
    chosen: Mapping[str, str] = field(default_factory=dict)  # the user's word; "" is no column

    def choosing(self, fields: Mapping[str, str]) -> Schema:
        """Applies `--field`. A training file's fields are written `ratings.user=COLUMN`."""
        chosen = dict(self.chosen)
        for name, column in fields.items():
            role, _, wanted = name.rpartition(".")
            if (role or "catalogue") not in _ROLES:
                raise RequestError(f"--field {name}: the files are {', '.join(_ROLES)}.")
            if (role or "catalogue") == self.role:
                chosen[self._field_called(wanted)] = column
        return replace(self, chosen=chosen)

    def match(self, header: Sequence[str]) -> dict[str, str]:
        """Column -> field, for the columns that have one."""
        free = {column: squeeze(column) for column in header}
        found = {}
        for name, wanted in self.chosen.items():
            close = [column for column in free if wanted and free[column] == squeeze(wanted)]
            if column := wanted if wanted in free else next(iter(close), ""):
                found[column] = name
                del free[column]
        for name, usual in self.names.items():
            if name not in self.chosen:
                for column in self._guess(name, usual.split(), free):
                    found[column] = name
                    del free[column]
        return found

    def option(self, name: str) -> str:
        return f"--field {name}" if self.role == "catalogue" else f"--field {self.role}.{name}"

    def _guess(self, name: str, usual: list[str], free: Mapping[str, str]) -> list[str]:
        if name in self.lists:
            free = {column: re.sub(r"\d", "", squeezed) for column, squeezed in free.items()}
        fitting = [column for column, squeezed in free.items() if squeezed in usual]
        fitting.sort(key=lambda column: (usual.index(free[column]), column))
        return fitting if name in self.lists else fitting[:1]

    def _field_called(self, spelling: str) -> str:
        if spelling in self.names:
            return spelling
        for name, usual in self.names.items():
            if squeeze(spelling) in usual.split():
                return name
        raise RequestError(f"{self.option(spelling)} is not a field: choose from {', '.join(self.names)}.")


_ROLES = ("catalogue", "ratings", "tags", "judgments", "clicks")
_MOVIE_ID = "movieid filmid itemid showid docid documentid contentid videoid productid subjectid tconst"
_OTHER_ID = "电影id 電影id 影片id 豆瓣id doubanid 电影编号 影片编号 tmdbid imdbid imdbtitleid"
TITLE_NAMES = (
    "title movietitle filmtitle primarytitle seriestitle moviename filmname "
    "电影名称 電影名稱 片名 电影名 電影名 "
    "影片名称 影片名 中文名 中文片名 影片中文名 电影中文名 中文名称 标题 標題"
)
_FILM = f"{_MOVIE_ID} {_OTHER_ID} film movie item doc document iid mid 电影 電影 影片 {TITLE_NAMES}"
_USER = (
    "user userid uid customerid memberid viewerid username usermd5 用户id 用户 用戶id 用戶 用户名 用户编号"
)
_TIME = "time timestamp ts ratingtime ratedat createdat datetime date 时间 時間 时间戳 评分时间 评价时间 日期"
_QUERY = "query querytext querystring searchterm searchquery search q keywords 查询 查詢 搜索词 查询词 关键词"
_ORIGINAL = "originaltitle originalname englishtitle titleen 原名 外文名 英文名 英文片名 影片外国名"
# MovieLens 100K marks each genre with a 1 in a column of its own.
GENRE_FLAGS = (
    "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
_U_ITEM = ("movieId", "title", "premiere", "video_release", "imdb_url", "unknown", *GENRE_FLAGS)

MOVIES = Schema(
    "catalogue",
    {
        "id": f"id {_MOVIE_ID} {_OTHER_ID} 编号 編號",
        "title": f"{TITLE_NAMES} name names movie film 名称 名稱 电影 電影 影片 {_ORIGINAL}",
        "aliases": f"aliases alias aka akas alsoknownas alternativetitles alternatetitles {_ORIGINAL} "
        "又名 别名 別名 译名 譯名",
        "year": "year releaseyear releasedyear yearofrelease startyear 年份 上映年份 年代 "
        "releasedate released datepublished firstairdate 上映日期 上映时间 上映時間",
        "genres": "genres genre listedin categories category 类型 類型 电影类型 影片类型 类别 類別 分类",
        "plot": "plot overview synopsis summary description plotsummary storyline "
        "简介 簡介 剧情简介 劇情簡介 电影简介 内容简介 剧情 介绍 概况 描述",
        "directors": "directors director directorname directedby 导演 導演",
        "actors": "actors actor actorname cast stars star starring 主演 演员 演員",
        "writers": "writers writer screenwriters screenwriter screenplay 编剧 編劇",
        "characters": "characters character roles 角色",
        "crew": "crew",
        "tags": "tags tag keywords keyword plotkeywords 标签 標籤 关键词",
        "votes": "votes votecount numvotes imdbvotes noofvotes totalratings ratingcount ratingscount "
        "numratings numvotedusers doubanvotes 评价人数 評價人數 评分人数 評分人數 评价数 评论人数",
        "rating": "rating voteaverage averagerating avgrating avgvote meanrating imdbrating imdbscore "
        "doubanscore score 评分 評分 豆瓣评分 豆瓣評分 电影评分",
    },
    required=("title",),
    lists=("aliases", "genres", "directors", "actors", "writers", "tags"),
    headless=(("::", ("movieId", "title", "genres")), ("|", _U_ITEM)),
)

RATINGS = Schema(
    "ratings",
    {
        "user": _USER,
        "film": f"{_FILM} id",
        "stars": "stars rating score rate userrating star grade liked like 评分 評分 打分 星级 分数",
        "time": _TIME,
    },
    required=("user", "film"),
    bulky=True,
    headless=tuple(
        (delimiter, ("user", "film", "stars", "time")[:width])
        for delimiter in ("::", "\t", ",", ";", " ")
        for width in (2, 3, 4)
    ),
)

TAGS = Schema(
    "tags",
    {"film": f"{_FILM} id", "tag": "tag tags keyword keywords label 标签 標籤 关键词", "user": _USER},
    required=("film", "tag"),
    headless=(("::", ("user", "film", "tag", "time")), (",", ("film", "tag")), ("\t", ("film", "tag"))),
)

JUDGMENTS = Schema(
    "judgments",
    {
        "query": _QUERY,
        "film": f"{_FILM} id",
        "grade": "grade relevance label judgment judgement rel relevant rating score 相关性 相关度 等级 评分",
    },
    required=("query", "film", "grade"),
    headless=tuple((delimiter, ("query", "film", "grade")) for delimiter in ("\t", ",", ";")),
)

CLICKS = Schema(
    "clicks",
    {
        "query": _QUERY,
        "shown": "shown impressions results",
        "clicked": "clicked clicks",
        "user": _USER,
        "watched": "watched",
        "time": _TIME,
        "search_id": "searchid",
    },
    required=("shown",),
)
