import {
  Brain,
  FilePen,
  FilePlus,
  FileText,
  FoldVertical,
  Info,
  type LucideIcon,
  MessageCircleQuestionMark,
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
  /** Whether it is the end of the preview that shows when the line is too short for it. */
  tail?: boolean;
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
  ["ask_user", MessageCircleQuestionMark],
]);

// A step is stopped by a crash as well as by the user, and the heading says which.
const notes = { active: undefined, done: undefined, failed: "未成功", stopped: "未完成" };

function toolNote(status: TimelineNode["status"], { name, phase }: ToolView): string | undefined {
  if (phase === "refused") return "已拒绝";
  if (status !== "active" || phase !== "waiting") return notes[status];
  return name === "ask_user" ? "等待回答" : "等待确认";
}

function summarizeTool({ status, text }: TimelineNode, tool: ToolView): Summary {
  return {
    icon: toolIcons.get(tool.name) ?? Wrench,
    label: tool.label,
    subject: firstLine(tool.subject),
    preview: status === "active" ? lastLine(text) : "",
    tail: true,
    note: toolNote(status, tool),
  };
}

/** One line cannot show Markdown, so its commonest marks are left out. */
function latestWords({ text }: TimelineNode): Pick<Summary, "preview" | "tail"> {
  return { preview: lastLine(text).replace(/^(#+|[-*>]) |\*\*|`/g, ""), tail: true };
}

export function summarize(node: TimelineNode): Summary {
  const preview = firstLine(node.text);
  switch (node.kind) {
    case "tool":
      return summarizeTool(node, node.tool);
    case "thinking":
      return { icon: Brain, label: "思考", ...latestWords(node) };
    case "compaction":
      return {
        icon: FoldVertical,
        label: "整理上下文",
        // A summary ends with lists of files, which say nothing of what happened.
        preview: node.status === "done" ? "较早的内容已整理成摘要" : preview,
        note: notes[node.status],
      };
    case "retry":
      return { icon: RotateCw, preview };
    case "text":
    case "user":
      return { icon: MessageSquare, ...latestWords(node) };
    case "notice":
    case "error":
      return { icon: Info, preview };
  }
}
