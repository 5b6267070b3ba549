import {
  AppWindow,
  BookmarkPlus,
  BookOpenText,
  Brain,
  Database,
  FilePen,
  FilePlus,
  FileText,
  FoldVertical,
  Globe,
  Image,
  Info,
  Link2,
  type LucideIcon,
  MessageCircleQuestionMark,
  MessageSquare,
  PackagePlus,
  Plug,
  RotateCw,
  Search,
  Split,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { NodeStatus, TimelineNode, ToolView } from "../../../host";
import { firstLine, lastLine, withoutMarks } from "./format";
import { progress } from "./subtasks";

/** The one line that stands for a step of the process track. */
export type Summary = {
  icon: LucideIcon;
  label?: string;
  subject?: string;
  preview: string;
  /** Whether it is the end of the preview that shows when the line is too short for it. */
  tail?: boolean;
  /** What there is to see inside, beyond text. */
  yielded?: { icon: LucideIcon; text: string };
  /** Says in words what the shimmer says, for reduced motion and screen readers. */
  underWay?: boolean;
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
  ["agent_browser", AppWindow],
  ["subagent", Split],
  ["web_search", Globe],
  ["memory_ask", BookOpenText],
  ["memory_record", BookmarkPlus],
  ["install_package", PackagePlus],
  ["data_inspect", Database],
  ["data_configure", Database],
]);

/** Their subjects are words, where those of other tools are code. */
const WORDY = new Set(["ask_user", "web_search", "memory_ask", "memory_record"]);

// A step is stopped by a crash as well as by the user, and the heading says which.
export const notes = { active: undefined, done: undefined, failed: "未成功", stopped: "未完成" };

function toolNote(status: NodeStatus, { name, phase }: ToolView): string | undefined {
  if (phase === "refused") return "已拒绝";
  if (status !== "active" || phase !== "waiting") return notes[status];
  return name === "ask_user" ? "等待回答" : "等待确认";
}

function yieldOf({ attachments, sources }: ToolView): Summary["yielded"] {
  if (attachments.length > 0) return { icon: Image, text: `${attachments.length} 张图片` };
  return sources.length > 0 ? { icon: Link2, text: `${sources.length} 个来源` } : undefined;
}

function summarizeTool({ status, text }: TimelineNode, tool: ToolView): Summary {
  const subject = firstLine(tool.subject);
  const line = {
    icon: toolIcons.get(tool.name) ?? (tool.name.startsWith("mcp__") ? Plug : Wrench),
    label: tool.label,
    yielded: yieldOf(tool),
    underWay: status === "active" && tool.phase !== "waiting" && !tool.subtasks,
    note: toolNote(status, tool),
  };
  if (tool.subtasks) return { ...line, preview: progress(tool.subtasks) };
  if (WORDY.has(tool.name)) return { ...line, preview: subject };
  return { ...line, subject, preview: status === "active" ? lastLine(text) : "", tail: true };
}

function latestWords({ text }: TimelineNode): Pick<Summary, "preview" | "tail"> {
  return { preview: withoutMarks(lastLine(text)), tail: true };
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
