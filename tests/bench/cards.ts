// Invented memory of any size, as Lore's nodes and edges and as the same in cards. The same count
// always gives the same graph, and a larger one begins with the smaller.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

interface Node {
  id: string;
  type: Kind;
  title: string;
  body: string;
  metadata: { source: string; confidence: string; source_ref: string; tags: string[] };
}

interface Edge {
  from_id: string;
  to_id: string;
  relation: string;
}

export interface Graph {
  nodes: Node[];
  edges: Edge[];
}

type Kind = "module" | "capability" | "flow" | "event" | "rule" | "form" | "entity" | "decision";
type Random = () => number;

/** Each kind's folder, its share of the cards, and links that Lore allows it. */
const KINDS: Record<Kind, { folder: string; share: number; links: Record<string, Kind> }> = {
  module: { folder: "modules", share: 1, links: { depends_on: "module", references: "decision" } },
  capability: { folder: "capabilities", share: 2, links: { part_of: "module" } },
  flow: {
    folder: "flows",
    share: 5,
    links: { implements: "capability", part_of: "module", triggers: "event" },
  },
  event: { folder: "events", share: 1, links: { triggers: "flow" } },
  rule: { folder: "rules", share: 3, links: { enforces: "entity", references: "decision" } },
  form: { folder: "forms", share: 1, links: { validates: "rule", part_of: "module" } },
  entity: { folder: "entities", share: 1, links: { references: "decision" } },
  decision: { folder: "decisions", share: 2, links: {} },
};

const CHARACTERS = [
  ..."学课班考试题卷分数成绩作业教师生书读写算画图音乐体育实验室器材借还登记查询统计报表通知消息",
  ..."权限账号密码存储备份恢复同步上传下载网络设备电池传感控制显示声光温度速时间日期排序选择提交",
  ..."审核发布评论收藏搜索推荐支付订单退款库配置版本更新测调错误志任务计划目标结果规则流程模块接口",
];
const SYLLABLES = [..."bcdfgklmnprstv"].flatMap((first) =>
  [..."aeiou"].map((last) => first + last),
);
const VOCABULARY = 4000;

/** Park and Miller's generator, in (0, 1). */
function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

function pick<Item>(random: Random, items: Item[]): Item {
  const item = items[Math.floor(random() * items.length)];
  if (item === undefined) throw new Error("There is nothing to pick from.");
  return item;
}

const times = <Item>(count: number, make: () => Item): Item[] =>
  Array.from({ length: count }, make);

/** Draws words as often as a language does: in proportion to 1 / (rank + 10). */
function speaker(random: Random, coin: () => string): () => string {
  const coined = new Set<string>();
  while (coined.size < VOCABULARY) coined.add(coin());
  const words = [...coined];
  return () => `${words[Math.floor(10 * (1 + VOCABULARY / 10) ** random() - 10)]}`;
}

export function graphOf(count: number): Graph {
  const random = seeded(20_260_110);
  const between = (low: number, high: number) => low + Math.floor(random() * (high - low + 1));
  const spell = (parts: string[], length: number) =>
    times(length, () => pick(random, parts)).join("");
  const chinese = { word: speaker(random, () => spell(CHARACTERS, 2)), space: "", stop: "。" };
  const english = {
    word: speaker(random, () => spell(SYLLABLES, between(2, 4))),
    space: " ",
    stop: ". ",
  };
  const kinds = (Object.keys(KINDS) as Kind[]).flatMap((kind) =>
    times(KINDS[kind].share, () => kind),
  );
  const earlier = new Map<Kind, string[]>(kinds.map((kind) => [kind, []]));
  const graph: Graph = { nodes: [], edges: [] };

  for (let n = 0; n < count; n++) {
    const { word, space, stop } = random() < 0.7 ? chinese : english;
    const phrase = (low: number, high: number) => times(between(low, high), word).join(space);
    const paragraph = () =>
      times(between(2, 4), () => phrase(6, 14) + stop)
        .join("")
        .trim();
    const type = pick(random, kinds);
    const id = `${english.word()}-${n}`;
    graph.nodes.push({
      id,
      type,
      title: phrase(2, 4),
      body: times(between(1, 3), paragraph).join("\n\n"),
      metadata: {
        source: pick(random, ["user_stated", "inferred_from_code", "code_change"]),
        confidence: pick(random, ["high", "medium"]),
        source_ref: `src/${english.word()}.ts:${between(1, 400)}`,
        tags: [...new Set(times(2, word))],
      },
    });
    for (const [relation, kind] of Object.entries(KINDS[type].links)) {
      const targets = earlier.get(kind) ?? [];
      if (targets.length > 0)
        graph.edges.push({ from_id: id, to_id: pick(random, targets), relation });
    }
    earlier.get(type)?.push(id);
  }
  return graph;
}

/** Two-character words from titles, which is all that Lore searches. */
export function queriesOf({ nodes }: Graph, count: number): string[] {
  const random = seeded(7_654_321);
  const titles = nodes.map(({ title }) => title).filter((title) => /^\p{Script=Han}/u.test(title));
  return times(count, () => pick(random, titles).slice(0, 2));
}

export function writeCards(project: string, { nodes, edges }: Graph): void {
  const cardIds = new Map(nodes.map(({ id, type }) => [id, `${type}.${id}`]));
  const outgoing = Map.groupBy(edges, ({ from_id }) => from_id);
  for (const { folder } of Object.values(KINDS)) {
    mkdirSync(join(project, ".pmem", folder), { recursive: true });
  }
  for (const { id, type, title, body, metadata } of nodes) {
    const head = [
      `id: ${cardIds.get(id)}`,
      `type: ${type}`,
      `lore_id: ${id}`,
      "status: active",
      `source: ${metadata.source}`,
      `confidence: ${metadata.confidence}`,
      `source_ref: ${metadata.source_ref}`,
      `tags: [${metadata.tags.join(", ")}]`,
      ...(outgoing.get(id) ?? []).map(
        ({ relation, to_id }) => `${relation}: [${cardIds.get(to_id)}]`,
      ),
    ];
    const text = `---\n${head.join("\n")}\n---\n\n# ${title}\n\n${body}\n`;
    writeFileSync(join(project, ".pmem", KINDS[type].folder, `${id}.md`), text);
  }
}
