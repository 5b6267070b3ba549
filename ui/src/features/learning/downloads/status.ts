import { formatSize } from "../../../design";
import type { Download } from "../../../host";

export type Status = { label: string; value: number | null; detail: string };

/** How a download that is under way stands, or null once it has ended. */
export function statusOf({ state }: Download): Status | null {
  switch (state.type) {
    case "choosing":
      return { label: "请选择保存的位置", value: null, detail: "" };
    case "checking":
      return { label: "正在校验", value: null, detail: "" };
    case "running": {
      const { done, total, reconnecting } = state;
      // The declared size limits nothing, so it may be passed.
      const isKnown = total > 0 && done <= total;
      return {
        label: reconnecting ? "正在重新连接" : "正在下载",
        value: isKnown ? done / total : null,
        detail: isKnown ? `${formatSize(done)} / ${formatSize(total)}` : formatSize(done),
      };
    }
    case "saved":
    case "cancelled":
    case "failed":
      return null;
  }
}
