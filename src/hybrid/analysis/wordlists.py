"""What is known about words before any catalogue is read. Every entry is in folded form."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("the a an le la les el los las il der die das")

# Too common to search by. A title made of them ("It", "Us") is still found as a whole.
ENGLISH_STOP = _words("""
    a about an and are as at be been but by can did do does for from had has have he her him his how i if in
    into is it its me my of on or our she so than that the their them then there these they this those to
    was we were what when where which while who whom whose why with would you your
""")
STOP = ENGLISH_STOP | _words("""
    的 了 是 在 和 与 之 及 或 也 都 就 而 被 把 着 过 得 地 我 你 他 她 它 这 那 有 个
    吗 呢 吧 啊 饰 他们 一个
""")

# Says that a film is wanted, or where and how, but not which.
CHATTER = _words("""
    movie movies film films full watch watching online free stream streaming download torrent hd 4k 1080p 720p
    dvd bluray trailer trailers cast review reviews subtitles subtitle subs sub dubbed dub
    netflix hulu youtube imdb wiki wikipedia reddit starring featuring directed please
    片 看 找 搜 演 拍 部 版
""")

# Cut out of a stretch of Chinese before it is segmented, or "电影史上最棒" would start with "电影史".
CHINESE_CHATTER = _words("""
    我想看 我要看 我想找 我想要 想看 帮我找 给我找 帮我 给我 请问 有没有 有什么 有哪些 哪里可以看 哪里看
    推荐 搜索 一部 一些 几部 一下 这部 那部 好看的 电影 影片 片子 作品 在线观看 在线播放 在线看 在线 观看
    播放 免费 下载 高清 超清 蓝光 完整版 全集 国语版 粤语版 中文字幕 中字 字幕 预告片 资源
    主演 导演 执导 出演 参演
""")

# Words that ask for a genre without being its name, so a film of that title still leads.
MOODS = {
    word: genre
    for genre, words in {
        "comedy": "funny hilarious humorous humor humour 搞笑 好笑 幽默 爆笑",
        "horror": "scary frightening terrifying spooky 吓人 鬼片",
        "animation": "cartoon cartoons anime",
        "children": "kids",
        "thriller": "suspense suspenseful",
        "romance": "浪漫 恋爱",
        "mystery": "whodunit 推理 烧脑",
    }.items()
    for word in words.split()
}

SHORTHAND = dict.fromkeys(["romcom", "romcoms"], ("romantic", "comedy"))

# People name the language they want a film in, which is no slip and no part of its title.
LANGUAGES = _words("""
    arabic bengali cantonese chinese english french german hindi italian japanese korean mandarin portuguese
    russian spanish tamil telugu turkish
""")

_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties"
DECADES = {word: 1920 + 10 * at for at, word in enumerate(_DECADES.split())}

_SPELLED = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
NUMBERS = {
    word: str(number) for words in (_SPELLED, _ROMAN) for number, word in enumerate(words.split(), start=1)
}
CHINESE_DIGITS = str.maketrans("零〇一二三四五六七八九", "00123456789")
