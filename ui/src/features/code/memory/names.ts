// The engine's vocabulary in Chinese. A project may add words of its own, which show as written.

import {
  Blocks,
  BookText,
  Box,
  CircleHelp,
  ClipboardList,
  Compass,
  FileCode,
  Flag,
  Footprints,
  Gem,
  Library,
  ListChecks,
  Lock,
  type LucideIcon,
  Plug,
  Scale,
  Sparkles,
  StickyNote,
  TriangleAlert,
  User,
  Workflow,
  Zap,
} from "lucide-react";
import { formatWhen, type SelectOption } from "../../../design";

type Kind = { label: string; icon: LucideIcon; description: string };

const kinds = new Map(
  Object.entries<Kind>({
    decision: { label: "决定", icon: Compass, description: "选了什么做法，为什么" },
    feature: { label: "功能", icon: Sparkles, description: "作品能做的一件事" },
    module: { label: "模块", icon: Blocks, description: "项目的一个组成部分" },
    task: { label: "任务", icon: ListChecks, description: "还要做的事" },
    rule: { label: "规则", icon: Scale, description: "必须遵守的约定" },
    risk: { label: "风险", icon: TriangleAlert, description: "可能出问题的地方" },
    constraint: { label: "限制", icon: Lock, description: "改变不了的条件" },
    assumption: { label: "假设", icon: CircleHelp, description: "还没有证实的想法" },
    trace: { label: "记录", icon: Footprints, description: "某一次做了什么" },
    project: { label: "项目", icon: Flag, description: "整个项目的介绍" },
    flow: { label: "流程", icon: Workflow, description: "一件事的先后步骤" },
    capability: { label: "能力", icon: Gem, description: "几个流程共同做到的事" },
    event: { label: "事件", icon: Zap, description: "会引起别的事的一刻" },
    form: { label: "表单", icon: ClipboardList, description: "让人填写的内容" },
    entity: { label: "数据", icon: Box, description: "项目保存的一类东西" },
    resource: { label: "资源", icon: Library, description: "用到的素材或资料" },
    integration: { label: "外部服务", icon: Plug, description: "连接的其他系统" },
    person: { label: "成员", icon: User, description: "谁负责什么" },
    file: { label: "文件", icon: FileCode, description: "一个重要的文件" },
    doc: { label: "文档", icon: BookText, description: "说明或教程" },
  }),
);

export function kindOf(kind: string): Kind {
  return kinds.get(kind) ?? { label: kind, icon: StickyNote, description: "" };
}

export const kindOptions: SelectOption<string>[] = [...kinds].map(
  ([value, { label, description }]) => ({ value, label, description }),
);

type Vocabulary = {
  name: (word: string) => string;
  /** Every word to choose from, with `current` even if it is the project's own. */
  options: (current: string) => SelectOption<string>[];
};

function vocabulary(words: Record<string, string>): Vocabulary {
  const known = new Map(Object.entries(words));
  const name = (word: string) => known.get(word) ?? word;
  return {
    name,
    options: (current) =>
      [...new Set([...known.keys(), current])].map((value) => ({ value, label: name(value) })),
  };
}

export const statuses = vocabulary({
  active: "有效",
  draft: "草稿",
  designing: "设计中",
  implementing: "制作中",
  blocked: "卡住了",
  completed: "已完成",
  deprecated: "已弃用",
  superseded: "已被取代",
  archived: "已归档",
});

export function isRetired(status: string): boolean {
  return ["archived", "deprecated", "superseded"].includes(status);
}

/** Each as this card says it of another, and as the other says it back. */
const RELATIONS = new Map(
  Object.entries<[string, string]>({
    related_to: ["相关", "相关"],
    depends_on: ["依赖", "被依赖"],
    part_of: ["属于", "包含"],
    implements: ["实现", "被实现"],
    triggers: ["触发", "被触发"],
    validates: ["校验", "被校验"],
    enforces: ["约束", "被约束"],
    constrains: ["限制", "受限于"],
    blocks: ["阻碍", "受阻于"],
    supersedes: ["取代", "被取代"],
    conflicts_with: ["冲突", "冲突"],
    references: ["提到", "被提到"],
    decided_by: ["取决于", "决定了"],
    derived_from: ["来自", "衍生出"],
  }),
);

/** Those that a user can choose. */
export const relations = vocabulary(
  Object.fromEntries([...RELATIONS].map(([relation, [name]]) => [relation, name])),
);

export function relationName(relation: string, isIncoming = false): string {
  const names = relation === "next_step_of" ? ["接在其后", "下一步"] : RELATIONS.get(relation);
  return names?.[Number(isIncoming)] ?? (isIncoming ? `${relation}（反向）` : relation);
}

export const sources = vocabulary({
  user_stated: "用户说的",
  user_confirmed: "用户确认过的",
  inferred_from_code: "从代码推断的",
  inferred_from_conversation: "从对话推断的",
  code_change: "改代码时记下的",
  scan: "扫描项目时发现的",
  incident: "出问题后总结的",
  manual: "手动写的",
});

const levels = vocabulary({ high: "很有把握", medium: "比较有把握", low: "不太确定" });

/** Lore writes a word, pmem a number from 0 to 1. */
export function confidenceName(confidence: string): string {
  const share = Number.parseFloat(confidence);
  if (Number.isNaN(share)) return levels.name(confidence);
  return levels.name(share >= 0.8 ? "high" : share >= 0.5 ? "medium" : "low");
}

/** A card gives a day, a moment, or whatever its author typed. */
export function whenUpdated(updated: string, now = new Date()): string {
  const day = /^(\d{4})-(\d\d)-(\d\d)$/.exec(updated)?.slice(1).map(Number);
  if (day) return `${day[0] === now.getFullYear() ? "" : `${day[0]}年`}${day[1]}月${day[2]}日`;
  const at = Date.parse(updated);
  return Number.isNaN(at) ? updated : formatWhen(at, now);
}
