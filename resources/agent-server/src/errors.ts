// Provider errors, made safe to store and recognisable to Pi, which only knows English wording.

const OUT_OF_MONEY =
  /余额不足|欠费|额度(不足|已?用[尽完])|Arrearage|AccountOverdue|insufficient[ _]balance|balance is insufficient|"code"\s*:\s*"?1113\b/i;

const OVERFLOW =
  /(上下文|输入|提示词|prompt|消息|对话)[^，。]{0,12}(过长|太长|超长)|超[出过][^，。]{0,12}(上下文|最大输入|最大长度|长度[限上])|(上下文|输入|提示词|prompt|消息)[^，。]{0,8}(长度|窗口|tokens?\s*数)[^，。]{0,16}超[出过限]/i;

/** Limits per minute are also worded as too many input tokens, and waiting cures those. */
const RATE_LIMIT = /每分钟|每秒|频率|速率|限流|并发|\b[TR]PM\b/;

export function normalizeProviderError(message: string, apiKey: string | null): string {
  const text = apiKey ? withoutKey(message, apiKey) : message;
  // Pi does not retry the first prefix, and compacts on the second.
  if (OUT_OF_MONEY.test(text)) return `insufficient_quota: ${text}`;
  if (OVERFLOW.test(text) && !RATE_LIMIT.test(text)) return `context_length_exceeded: ${text}`;
  return text;
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function withoutKey(text: string, key: string): string {
  // People give local servers keys such as `1`, which must not be cut out of "401".
  const edge = key.length < 8 ? ["(?<![0-9A-Za-z])", "(?![0-9A-Za-z])"] : ["", ""];
  const spellings = [JSON.stringify(key).slice(1, -1), key].map((spelling) =>
    RegExp.escape(spelling),
  );
  return text.replace(new RegExp(`${edge[0]}(?:${spellings.join("|")})${edge[1]}`, "g"), "***");
}
