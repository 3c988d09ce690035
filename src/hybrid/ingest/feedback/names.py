"""The usual names of the training files' columns."""

from hybrid.ingest.catalog.names import ID_NAMES, TITLE_NAMES
from hybrid.ingest.headers import Schema

_FILM = f"{ID_NAMES} const film movie item doc document iid mid 电影 電影 影片 {TITLE_NAMES}"
_USER = (
    "user userid uid customerid memberid viewerid username usermd5 用户id 用户 用戶id 用戶 用户名 用户编号"
)
_TIME = "time timestamp ts ratingtime ratedat createdat datetime date 时间 時間 时间戳 评分时间 评价时间 日期"
_QUERY = "query querytext querystring searchterm searchquery search q keywords 查询 查詢 搜索词 查询词 关键词"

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
        "visitor": "visitor visitorid",
        "variant": "variant",
    },
    required=("shown",),
)
