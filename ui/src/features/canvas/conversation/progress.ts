// A task in words.

import type { GenerationTask, Quote } from "../../../host";
import { formatPoints } from "../../../services";
import { isOpen } from "../state/shown";

export function describeQuote({ medium, count, durationSeconds }: Quote): string {
  return medium === "video" ? `${durationSeconds} 秒视频` : `${count} 张图片`;
}

export function describeStatus({ status, assetIds, quote }: GenerationTask): string {
  const arrived = assetIds.length;
  const which =
    quote.count > 1 ? `第 ${Math.min(arrived + 1, quote.count)} 张，共 ${quote.count} 张` : "";
  switch (status) {
    case "queued":
      return arrived > 0 ? `正在排队等${which}` : "正在排队";
    case "generating":
      return `正在生成${which}`;
    case "saving":
      return `正在保存${which}`;
    case "cancelling":
      return "正在取消";
    case "done":
      return "已完成";
    case "partial":
      return `只完成了 ${arrived} 张`;
    case "failed":
      return "没有生成";
    case "unknown":
      return "结果不明";
    case "cancelled":
      return arrived > 0 ? `已取消，完成了 ${arrived} 张` : "已取消";
  }
}

export function describeCharge(task: GenerationTask): string {
  const { status, points, quote, assetIds } = task;
  if (status === "cancelling") return "还没开始的不再生成。已经开始的停不下来，仍会送到并扣点。";
  if (isOpen(task)) {
    const wait = quote.medium === "video" ? "视频通常要等几分钟，可以先去做别的。" : "";
    return `${wait}最多扣 ${formatPoints(quote.points)} 设计点，只为收到的作品扣点。`;
  }
  if (points === 0) return "没有扣点。";
  const charged = `扣了 ${formatPoints(points)} 设计点`;
  return assetIds.length < quote.count ? `${charged}，没收到的没有扣。` : `${charged}。`;
}
