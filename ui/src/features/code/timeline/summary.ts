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

// A step is stopped by a crash as well as by the user, and the heading says which.
const notes = { active: undefined, done: undefined, failed: "未成功", stopped: "未完成" };

function toolNote(status: TimelineNode["status"], { phase }: ToolView): string | undefined {
  if (phase === "refused") return "已拒绝";
  return status === "active" && phase === "waiting" ? "等待确认" : notes[status];
}

function summarizeTool({ status, text }: TimelineNode, tool: ToolView): Summary {
  return {
    icon: toolIcons.get(tool.name) ?? Wrench,
    label: tool.label,
    subject: firstLine(tool.subject),
    preview: status === "active" ? lastLine(text) : "",
    note: toolNote(status, tool),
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
