"""What a description says about the asker and their memory, rather than about the film."""

import re

from hybrid.analysis.normalize import has_han, runs
from hybrid.analysis.wordlists import CHATTER, CHINESE_CHATTER, STOP


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Prose is full of these, and they tell no film from another. In a title they would count.
_FUNCTION_WORDS = _words("""
    above across after again against all almost along already also although always am among another any
    anyone anything anyway anyways anywhere around away back because before being below between both cannot
    cant could couldnt didnt doesnt doing done dont down during each either else enough etc even ever every
    few further get gets getting go goes going gonna got hadnt hasnt havent having here hers herself hes
    himself however id ill im isnt itself ive just least less let lets like lot lots made make makes making
    many may might more most much must myself neither never no nor not nothing now off often once one ones
    only onto other others out over own quite rather really same several shes should since some somebody
    somehow someone something sometime sometimes somewhere still such take takes taking thats theirs
    themselves theres theyre thing things though through throughout too toward towards under until up upon
    us very via wasnt way well went werent whats whatever whether whos will within without wont wouldnt yet
    youre
""")
_RECALLING = _words("""
    actor actors actress actually ago appreciate appreciated apparently basically begin beginning begins
    believe bit called came certain character characters clip completely definitely description detail
    details early edit end ended ending ends eventually exactly fairly feel find forget forgot forgotten
    google googled guess guys hello help hey hi honestly hope hopefully idea idk iirc involved involves
    involving kind kinda know late likely literally look looked looking looks main maybe memories memory mid
    mostly name named ok okay part parts perhaps plot point possible possibly premise pretty probably
    protagonist recall recently remember remembered remembering said saw say saying says scene scenes
    searched see seeing seem seemed seems seen sees set show showed shown shows similar solved sorry sort
    specific start started starts story stuff sure thank thanks think thinking thought title tomt tried
    tries try trying tv type unsure vague vaguely version want wanted wants watched wrong
    记得 好像 大概 可能 应该 似乎 名字 片名 叫 什么 讲 讲述 故事 剧情 情节 主角 男主 女主 里面 然后
    后来 最后 就是 但是 但 却 又 还 很 不 没 没有 自己 为 对 从 到 上 中 里 后 时 将 让 给 会
    要 能 去 来 说 们 一 一位 一名 一次 一天 因为 所以 于是 然而 以及 并 其 这个 那个 这样 已经
    开始 之后 本片 该片
""")
EMPTY_WORDS = STOP | CHATTER | CHINESE_CHATTER | _FUNCTION_WORDS | _RECALLING
# They say something of a story, but nothing in a sentence that is about the asker.
_OF_THE_ASKER = _words("""
    advance age bugging cable channel child childhood cinema couple crazy dad day days driving english
    family figure finding first found friend good great head internet kid little long luck mind mom months
    name need night nuts old older online parents post posted question random recent released rewatch search
    searching sub stuck television theater theaters theatre time times today vhs weeks year years young
    younger
""")
_LEAST_TELLING = 0.15  # of the words of such a sentence; in a plot, half of them tell

_FILM = r"(?:movie|film|flick)"
_WHERE = r"(?:about|where|in which|with)\b"
_I = r"\bi(?:'m|'ve|'d|m|ve| am| have| had| was)?"
_HEDGE = r"(?: (?:\w+ly|only|just|also|do|still|can|could|seem to|pretty|quite|not|almost|kind of))*"
_ENGLISH = [  # each starts at a word's edge
    r"https?://\S+",
    rf"(?:(?:all|what|from what|as far as|if|(?:the )?only thing) )?{_I}{_HEDGE}"
    rf"(?: (?:don'?t|can'?t|cannot|couldn'?t))?{_HEDGE}"
    r" (?:remember|recall|think|believe|guess|know|sure|certain|want to say)\b"
    r"(?: (?:correctly|seeing|watching|is|was|that|if)\b)*",
    rf"{_I}{_HEDGE}(?: (?:been|used to))?"
    r" (?:saw|seen|watch(?:ed|ing)?|caught|looking for|searching for|trying to (?:find|remember))\b"
    rf"(?: (?:it|this|that|an?)\b)?(?: {_FILM}\b)?",
    rf"(?:back )?when {_I} (?:\w+ ){{0,2}}?(?:a )?(?:kid|child|teen\w*|young\w*|little|\d+)\b(?: years old)?",
    r"as a (?:kid|child)\b(?=[,. ]*(?:$|i\b|in the\b|and i\b|maybe))",
    r"(?:(?:a )?(?:few|couple(?: of)?|long|many|some|\d+\+?) )?(?:years?|time|while) (?:ago|back)\b",
    r"on (?:tv|television|cable|netflix|hulu|hbo|youtube|vhs|dvd)\b",
    r"(?:maybe|perhaps|possibly|probably|basically|iirc|idk|kinda|tomt|or something(?: like that)?)\b",
    r"(?:some (?:sort|kind|type) of|(?:not|pretty) sure|please help|help me find|thanks?(?: you)?)\b",
    rf"(?:(?:it'?s|it was|there was) )?(?:this|that|the|an?) {_FILM}\b(?: (?:is|was)\b)?(?: {_WHERE})?",
    rf"(?:^{_FILM}|the one) {_WHERE}",
]
_PHRASES = re.compile(rf"\b(?=\w)(?:{'|'.join(_ENGLISH)})", re.IGNORECASE)
_CHINESE_PHRASES = re.compile(
    r"我?(?:只|还|依稀)?记得|我?(?:不记得|忘了|想不起来?)(?:名字|片名)?了?|好像是?|大概是?|可能是|应该是"
    r"|我?(?:小时候|很久以前|以前|多年前|几年前)?(?:在电视上)?看[过的]的?|求(?:片名|名字|助)|谢谢"
    r"|有?[一那这]部(?:电影|片子)?|电影|叫什么(?:名字)?|讲(?:的是|述了?)"
)
_RECOLLECTION = re.compile(
    r"\b(?:(?:movie|film|the one) (?:where|in which)|i (?:\w+ )?(?:saw|watched|remember|recall))\b"
    r"|记得|看过|讲的是|讲述",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_ASKER = re.compile(r"\b(?:i|my|me|anyone|thanks?|please|help|sorry)\b", re.IGNORECASE)
_LOOSE_PUNCTUATION = re.compile(r"[()\[\]\"“”*?~/]|(?<!\w)[-,.;:!，。]+(?:\s|$)")


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text.replace("’", "'"))


def is_recollection(text: str) -> bool:
    """Whether it is plain from the wording alone that one film is being recalled."""
    return _RECOLLECTION.search(text) is not None


def without_padding(sentence: str) -> str:
    """Empty, if nothing else is left."""
    rest = _PHRASES.sub(" ", _CHINESE_PHRASES.sub(" ", sentence) if has_han(sentence) else sentence)
    rest = " ".join(_LOOSE_PUNCTUATION.sub(" ", rest).split())
    words = runs(rest)
    telling = [word for word in words if word not in EMPTY_WORDS]
    if has_han(rest) or not _ASKER.search(sentence):
        return rest if telling else ""
    of_the_film = sum(word not in _OF_THE_ASKER and not word.isdecimal() for word in telling)
    return rest if of_the_film > _LEAST_TELLING * len(words) else ""
