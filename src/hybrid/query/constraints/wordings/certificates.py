"""From which age is a certificate suitable? For the systems of the US, UK, Europe, Australia and Asia."""

import re

from hybrid.analysis.normalize import runs

# A certificate that states its age ("12A", "FSK 16", "TV-14", "MA15+") needs no entry. Where systems
# share a letter, the strictest counts: "A" is for all in Spain, but for adults in India.
_AGES = {
    name: age
    for age, names in {
        0: "g tvg tvy u uc e all al tp t l btl aa allages general 普遍级 普 全年龄 i",
        8: "pg tvpg gp mpg 保护级 护 iia",
        12: "ua 辅导级 辅",
        15: "m ma iib",
        17: "r tvma",
        18: "a x xxx ao c d iii adult 限制级 限 三级",
    }.items()
    for name in names.split()
}
_UNRATED = frozenset({"nr", "ur", "unrated", "notrated", "未分级"})
_PREFIX = re.compile(r"^\s*(?:rated\s+|[A-Za-z]{2,3}\s*[:/]\s*)", re.IGNORECASE)  # "US:PG-13"

# As they are typed. The others are certificates only beside a word such as "rated".
UNMISTAKABLE = ["pg", "pg 13", "nc 17", "tv y", "tv y 7", "tv g", "tv pg", "tv 14", "tv ma", "12 a", "ma 15"]
UNMISTAKABLE += ["r 18", "fsk 0", "fsk 6", "fsk 12", "fsk 16", "fsk 18", "unrated", "not rated"]
SHORT = ("g", "r", "u", "m", "x", "ua", "ma", "nr", "12", "15", "16", "18")


def certificate_key(certificate: str) -> str:
    key = "".join(runs(_PREFIX.sub("", certificate)))
    return "nr" if key in _UNRATED else key


def is_unrated(certificate: str) -> bool:
    return certificate_key(certificate) == "nr"


def least_age(certificate: str) -> int | None:
    key = certificate_key(certificate)
    if key == "nc17":
        return 18
    if stated := re.fullmatch(r"\D{0,5}(\d{1,2})(?!min)\D{0,4}", key):
        return int(stated[1]) if int(stated[1]) <= 21 else None
    return _AGES.get(key)
