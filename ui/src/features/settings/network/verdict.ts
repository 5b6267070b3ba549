import type { Commands } from "../../../host";

type Verdict = { tone: "success" | "warning"; text: string };

/** An API's bare address often answers 401 or 404, which still proves that the way is open. */
export function verdict({ ms, status }: Commands["network.test"]["result"]): Verdict {
  if (status === 403) {
    return {
      tone: "warning",
      text: "收到了回应，但访问被拒绝（403）。可能是代理拦下了它，也可能是对方不允许直接访问。",
    };
  }
  if (status >= 500) {
    return {
      tone: "warning",
      text: `收到的是错误回应（${status}）。可能是代理连不上这个地址，也可能是对方出了故障。`,
    };
  }
  return { tone: "success", text: `连接成功，用时 ${Math.max(1, Math.round(ms))} 毫秒。` };
}
