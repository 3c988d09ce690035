// The page's own words, as [English, Chinese].

const WORDS = {
  search: ["Search films", "搜索电影"],
  searchHint: ["A title, a person, a mood…", "片名、影人、类型、情节…"],
  viewer: ["Viewing as", "当前用户"],
  visitor: ["Visitor", "访客"],
  otherLanguage: ["中文", "English"],
  view: ["View", "视图"],
  results: ["Results", "结果"],
  compare: ["Compare", "对比"],
  filters: ["Filters", "筛选"],
  sort: ["Sort by", "排序"],
  byRelevance: ["Best match", "最相关"],
  byYear: ["Newest", "最新"],
  byRating: ["Top rated", "评分最高"],
  byVotes: ["Most voted", "评价最多"],
  genre: ["Genre", "类型"],
  decade: ["Decade", "年代"],
  decadeOf: ["{}s", "{}年代"],
  minRating: ["Rating at least", "最低评分"],
  unseen: ["Hide films I've seen", "隐藏看过的电影"],
  showAll: ["Show all {}", "显示全部 {} 项"],
  showFewer: ["Show fewer", "收起"],
  oneFilm: ["1 film", "1 部电影"],
  films: ["{} films", "{} 部电影"],
  corrected: ["Showing results for", "已为你搜索"],
  nothing: ["No film matches", "没有找到电影"],
  nothingHint: ["Try fewer words, or take a filter off.", "试试更少的关键词，或去掉一个筛选条件。"],
  suggested: ["Did you mean one of these?", "你是不是要找："],
  more: ["Show more", "显示更多"],
  like: ["Like", "喜欢"],
  skip: ["Skip", "跳过"],
  similar: ["Similar", "相似"],
  moreLikeThis: ["More like this", "相似的电影"],
  noSimilar: ["No similar film was found.", "没有找到相似的电影。"],
  remove: ["Remove", "移除"],
  clear: ["Clear all", "全部清除"],
  close: ["Close", "关闭"],
  votes: ["{} votes", "{} 人评价"],
  aliases: ["Also known as", "又名"],
  directors: ["Directed by", "导演"],
  actors: ["Starring", "主演"],
  writers: ["Written by", "编剧"],
  tags: ["Tags", "标签"],
  bm25: ["BM25", "BM25"],
  bm25Hint: ["The words alone", "只看字面"],
  knn: ["kNN", "kNN"],
  knnHint: ["The vectors alone", "只看向量"],
  fused: ["Fused", "融合"],
  fusedHint: ["Both, blended", "两路合并"],
  ranked: ["Ranked", "重排"],
  rankedHint: ["Blended, then re-ranked", "合并后由模型重排"],
  unreachable: ["The server cannot be reached.", "无法连接服务器。"],
  retry: ["Try again", "重试"],
  keys: ["/ search · ↑ ↓ move · Enter open · L like · S skip", "/ 搜索 · ↑ ↓ 移动 · Enter 打开 · L 喜欢 · S 跳过"],
  reference: ["API reference", "API 文档"],
  keyTitle: ["This server needs its API key", "此服务器需要 API 密钥"],
  keyHint: ["It is the server's HYBRID_API_KEY. Only this tab keeps it.", "即服务器的 HYBRID_API_KEY，仅保存在此标签页中。"],
  key: ["API key", "API 密钥"],
  keyWrong: ["That key was not accepted.", "密钥不正确。"],
  unlock: ["Continue", "继续"],
};

let chinese = (localStorage.getItem("language") ?? navigator.language).startsWith("zh");

export const language = () => (chinese ? "zh" : "en");
export const say = (name, value) => WORDS[name][Number(chinese)].replace("{}", () => value);
export const count = (number) => number.toLocaleString(language());

export function switchLanguage() {
  chinese = !chinese;
  localStorage.setItem("language", language());
}

/** Fill in the words that the HTML names. */
export function translatePage() {
  document.documentElement.lang = language();
  for (const [data, property] of [["text", "textContent"], ["label", "ariaLabel"], ["placeholder", "placeholder"]]) {
    for (const element of document.querySelectorAll(`[data-${data}]`)) element[property] = say(element.dataset[data]);
  }
}
