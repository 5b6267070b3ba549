import {
  Brain,
  FilePen,
  FilePlus,
  FileText,
  FoldVertical,
  Info,
  type LucideIcon,
  MessageSquare,
  RotateCw,
  Search,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { TimelineNode, ToolView } from "../../../host";
import { firstLine, lastLine } from "./format";

/** The one line that stands for a step of the process track. */
export type Summary = {
  icon: LucideIcon;
  label?: string;
  subject?: string;
  preview: string;
  /** How it stands, when that is not simply going well. */
  note?: string;
};

const toolIcons = new Map([
  ["read", FileText],
  ["write", FilePlus],
  ["edit", FilePen],
  ["bash", SquareTerminal],
  ["powershell", SquareTerminal],
  ["grep", Search],
  ["find", Search],
  ["ls", Search],
]);

const notes = { active: undefined, done: undefined, failed: "未成功", stopped: "已中止" };

function summarizeTool({ status, text }: TimelineNode, tool: ToolView): Summary {
  const active = status === "active";
  return {
    icon: toolIcons.get(tool.name) ?? Wrench,
    label: tool.label,
    subject: firstLine(tool.subject),
    preview: active ? lastLine(text) : "",
    note: active && tool.phase === "waiting" ? "等待确认" : notes[status],
  };
}

export function summarize(node: TimelineNode): Summary {
  const active = node.status === "active";
  const preview = active ? lastLine(node.text) : firstLine(node.text);
  switch (node.kind) {
    case "tool":
      return summarizeTool(node, node.tool);
    case "thinking":
      return { icon: Brain, label: "思考", preview };
    case "compaction":
      return { icon: FoldVertical, label: "整理上下文", preview, note: notes[node.status] };
    case "retry":
      return { icon: RotateCw, preview };
    case "text":
    case "user":
      return { icon: MessageSquare, preview };
    case "notice":
    case "error":
      return { icon: Info, preview };
  }
}
