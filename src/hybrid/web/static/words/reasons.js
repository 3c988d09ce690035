// The parts of a score, by the server's names for them, as [English, Chinese]. Null keeps the server's English.

import { pick } from "./say.js";

const LIKED_WITH = "liked by people who liked ";
const REASONS = new Map(Object.entries({
  "title match": [null, "片名相符"],
  "part of the title": [null, "片名的一部分"],
  "typed title": ["the title you typed", "正是所输片名"],
  "title starts so": ["title begins this way", "片名开头相符"],
  "sequel number": [null, "续集编号"],
  "cast and crew": [null, "演职人员"],
  "character match": [null, "角色相符"],
  "tag match": [null, "标签相符"],
  "plot match": [null, "情节相符"],
  "genre and year": [null, "类型和年份"],
  "words matched": [null, "文字相符"],
  "keywords and popularity": ["words and popularity", "文字和热度"],
  "keyword rank": ["place by words", "字面排名"],
  "vector rank": ["place by meaning", "含义排名"],
  "taste rank": ["place by taste", "口味排名"],
  "cosine": ["similar meaning", "含义相近"],
  "similar meaning": [null, "含义相近"],
  "pretrained encoder": ["about what you describe", "内容与描述相符"],
  "remembered period": ["the period you remember", "你记得的年代"],
  "place in the series": [null, "在系列中的位置"],
  "same audience": [null, "观众相同"],
  "the other words": ["your other words", "其余关键词"],
  "like the best match": [null, "与最佳结果相似"],
  "chosen for similar searches": [null, "类似搜索中常被选择"],
  "what was asked for": [null, "符合所提要求"],
  "popularity": [null, "热度"],
  "rating": [null, "评分"],
  "recent release": [null, "新近上映"],
  "nobody likes it": [null, "无人喜欢"],
  "repeats its keywords": [null, "堆砌关键词"],
  "baseline": ["starting score", "基础分"],
  "sort order": [null, "排序方式"],
  "recall order": ["order found", "检索顺序"],
  "pinned by a rule": [null, "被规则置顶"],
  "buried by a rule": [null, "被规则置底"],
  "people with your taste": [null, "口味相近的人"],
  "what people go on to like": [null, "大家接着喜欢的"],
  "the genres you favour": [null, "你偏爱的类型"],
  "the period you favour": [null, "你偏爱的年代"],
  "how widely it is liked": [null, "受欢迎程度"],
  "how well people rate it": [null, "口碑"],
  "likeness to what you just liked": ["like what you just liked", "像你刚喜欢的"],
  "likeness to what you skipped": ["like what you skipped", "像你跳过的"],
  "you skipped it or rated it low": [null, "你跳过或打了低分"],
}));

export function reasonName(name) {
  if (name.startsWith(LIKED_WITH)) return pick([`${LIKED_WITH}{}`, "喜欢《{}》的人也喜欢"], name.slice(LIKED_WITH.length));
  const [english, chinese] = REASONS.get(name) ?? [null, "其他因素"];
  return pick([english ?? name, chinese]);
}
