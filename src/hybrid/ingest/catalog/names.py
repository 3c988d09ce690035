"""The usual names of a catalogue's columns: in English, then Chinese, then other languages."""

from hybrid.ingest.headers import Schema, ranked

ID_NAMES = (
    "movieid filmid itemid showid docid documentid contentid videoid productid subjectid tconst 电影id "
    "電影id 影片id 豆瓣id doubanid 电影编号 影片编号 tmdbid imdbid imdbtitleid"
)
TITLE_NAMES = (
    "title movietitle filmtitle primarytitle seriestitle moviename filmname 电影名称 電影名稱 片名 电影名 "
    "電影名 影片名称 影片名 中文名 中文片名 影片中文名 电影中文名 中文名称 标题 標題 影名 titre título "
    "titel titolo tytuł název название タイトル 作品名 제목 영화명"
)
_ORIGINAL = (
    "originaltitle originalname englishtitle titleen 原名 外文名 英文名 英文片名 影片外国名 外国名 "
    "titreoriginal títulooriginal originaltitel titolooriginale tytułoryginalny оригинальноеназвание 原題 "
    "원제"
)
# MovieLens 100K marks each genre with a 1 in a column of its own.
GENRE_FLAGS = (
    "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
_U_ITEM = ("movieId", "title", "premiere", "video_release", "imdb_url", "unknown", *GENRE_FLAGS)

MOVIES = Schema(
    "catalogue",
    {
        "id": f"id {ID_NAMES} 编号 編號 const objectid ratingkey kinopoiskid",
        "title": f"{TITLE_NAMES} movie film name names 名称 名稱 名字 剧名 电影 電影 影片 nom nombre nome "
        f"naam nazwa película filme фильм {_ORIGINAL}",
        "aliases": f"aliases alias aka akas alsoknownas alternativetitles alternatetitles {_ORIGINAL} 又名 "
        "别名 別名 译名 譯名 alternativetitle alternatename alternativename othertitles othertitle",
        "year": "year releaseyear releasedyear yearofrelease startyear yearreleased productionyear "
        "titleyear 年份 上映年份 年代 年 année annéedesortie año añodeestreno ano anodelançamento jahr "
        "erscheinungsjahr anno jaar rok rokprodukcji år yıl год годвыпуска 公開年 製作年 연도 제작연도",
        "released": "released releasedate datepublished firstairdate premieredate originallyavailableat "
        "premiered releasetime pubdate pubdates pubtime datereleased originalreleasedate release airdate "
        "incinemas "
        "上映日期 上映时间 上映時間 首播 发行日期 datedesortie sortie fechadeestreno estreno "
        "datadelançamento erscheinungsdatum kinostart datadiuscita premiera датавыхода премьера 公開日 "
        "개봉일",
        "genres": "genres genre listedin categories category 类型 類型 电影类型 影片类型 类别 類別 分类 "
        "género géneros genere generi gatunek gatunki žánr tür жанр жанры ジャンル 장르",
        "plot": "plot overview synopsis summary description plotsummary storyline desc extract fullplot "
        "logline outline plotoutline abstract story intro introduction 简介 簡介 剧情简介 劇情簡介 "
        "电影简介 内容简介 剧情 介绍 概况 描述 résumé sinopsis argumento descripción resumen sinopse "
        "descrição handlung inhalt beschreibung trama descrizione beschrijving opis fabuła konu özet "
        "описание сюжет あらすじ 줄거리",
        "directors": "directors director directorname directedby 导演 導演 réalisateur réalisateurs "
        "réalisation directores dirección diretor diretores direção regie regisseur regia regista reżyser "
        "reżyseria yönetmen режиссёр режиссёры 監督 감독",
        "actors": "actors actor actorname cast stars star starring casts 主演 演员 演員 acteurs acteur "
        "reparto actores elenco atores darsteller besetzung schauspieler attori interpreti obsada aktorzy "
        "oyuncular актёры вролях 出演 出演者 キャスト 배우 출연",
        "writers": "writers writer screenwriters screenwriter screenplay writtenby screenplayby authors "
        "author "
        "编剧 編劇 "
        "scénario scénariste scénaristes guion guionista roteiro drehbuch sceneggiatura scenariusz "
        "сценарий сценарист 脚本 각본",
        "characters": "characters character roles 角色",
        "crew": "crew people persons credits role creator",
        "tags": "tags tag keywords keyword plotkeywords 标签 標籤 关键词 motsclés etiquetas stichwörter теги",
        "votes": "votes votecount numvotes imdbvotes noofvotes totalratings ratingcount ratingscount "
        "numratings numvotedusers doubanvotes numraters votescount totalvotes numberofvotes "
        "numberofratings scoredby audiencecount "
        "评价人数 評價人數 评分人数 評分人數 评价数 评论人数 投票人数 投票数 "
        "nombredevotes votos stimmen voti głosy голоса",
        "rating": "rating voteaverage averagerating avgrating avgvote meanrating imdbrating imdbscore "
        "doubanscore score communityrating ratingvalue ratingaverage audiencerating userscore imdbvalue "
        "rate 评分 "
        "評分 豆瓣评分 豆瓣評分 电影评分 note nota puntuación calificación valoración avaliação bewertung "
        "voto valutazione ocena puan рейтинг оценка 評価 평점",
        "runtime": "runtime runtimeminutes duration runningtime length runtimeticks minutes durations 片长 "
        "片長 时长 時長 durée duración duração laufzeit dauer länge durata czastrwania süre "
        "продолжительность длительность 上映時間 상영시간",
        "countries": "countries country productioncountries origincountry countryoforigin "
        "countriesoforigin productionlocations 制片国家地区 製片國家地區 制片国家 国家地区 国家 國家 地区 "
        "地區 产地 pays país países land länder paese kraj ülke страна страны 製作国 국가",
        "languages": "languages language originallanguage spokenlanguages inlanguage lang 语言 語言 langue "
        "langues idioma idiomas sprache sprachen lingua język язык 言語 언어",
        "certificate": "certificate certification contentrating rated mpaa mpaarating officialrating "
        "agerating agecertification maturityrating classification rating age 分级 分級 clasificación "
        "classificação fsk altersfreigabe 관람등급",
        "kind": "kind type titletype mediatype contenttype showtype subtype "
        "format category 类型 類型 类别 "
        "種類 tipo typ тип",
        "poster": "poster posterurl posterpath posterlink posterimage image imageurl img imgurl cover "
        "coverurl thumbnail thumb images 海报 海報 封面 图片 图片链接 海报链接 affiche cartel plakat "
        "постер",
    },
    required=("title",),
    lists=("aliases", "genres", "directors", "actors", "writers", "crew", "tags"),
    headless=(("::", ("movieId", "title", "genres")), ("|", _U_ITEM)),
)

# Words that leave a name's meaning as it is: "movie_genre_list" is "genre".
FILLERS = ranked(
    "movie movies film show the of s list name names main primary lead top all full short long eng english "
    "en cn zh imdb tmdb douban kp avg average mean total text str value url link path mins min minutes sec "
    "secs seconds ms in x"
).keys()
# Words that make it something else: "your_rating", "year_watched", "director_id".
OTHERS = ranked(
    "your my own personal watched added created updated modified rated viewed logged birth born death end "
    "id ids likes rank critic critics award awards ceremony sort type dvd backdrop logo banner fanart "
    "profile digital "
    "physical streaming avatar trailer license licence worst best max"
).keys()
