// Makelore 开发数据：只在 Makelore 的预览里可用。
//
//   const scores = makeloreData.collection("scores");
//   await scores.put("小明", { best: 120 }); // 新建或整条替换，得到这条记录
//   await scores.get("小明");                // { id, value, updatedAt }，没有就是 null
//   await scores.list({ limit: 10 });        // 记录的数组，最近保存的在前；不写 limit 就是全部
//   await scores.remove("小明");
//
// 失败时抛出 Error：message 可以直接给人看，code 用来判断原因，"notInPreview" 表示不在预览里。

(() => {
  const MARK = "X-Makelore-Data";
  const PATIENCE_MS = 30_000;

  /** @type {(code: string, message: string) => Error} */
  const failure = (code, message) => Object.assign(new Error(message), { code });
  const notInPreview = () =>
    failure("notInPreview", "开发数据只能在 Makelore 的预览里使用。请在那里打开这个页面。");

  /** @type {(method: string, path: string, body?: string) => Promise<any>} */
  async function send(method, path, body) {
    // 预览总在本机上。发布之后，玩家填的内容不该被发给别的网站。
    if (!/^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(self.origin)) {
      throw notInPreview();
    }
    const unreachable = () => {
      throw failure("unreachable", "连不上开发数据。请确认 Makelore 的预览还开着，然后重试。");
    };
    const reply = await fetch(`${self.origin}/__makelore/data/${path}`, {
      method,
      body,
      headers: { [MARK]: "1", "Content-Type": "application/json" },
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch(unreachable);
    // 别的服务器也可能回答“成功”，却什么都没有保存。
    if (!reply.headers.has(MARK)) throw notInPreview();
    const answer = await reply.json().catch(unreachable);
    if (!reply.ok) throw failure(answer.code, answer.message);
    return answer;
  }

  // 请求按调用的顺序一个个发出，先存的分数才不会盖掉后存的。
  let latest = Promise.resolve();
  /** @type {typeof send} */
  function inTurn(method, path, body) {
    const result = latest.then(() => send(method, path, body));
    latest = result.catch(() => {});
    return result;
  }

  /** @type {(id: unknown) => string} */
  function encodeId(id) {
    const text = Number.isFinite(id) ? String(id) : id;
    if (typeof text === "string" && /^(?!\.\.?$)[^/\p{Cc}\p{Cs}]{1,100}$/u.test(text)) {
      return encodeURIComponent(text);
    }
    const rule = "应是 1 到 100 个字，不含“/”和换行，也不能是“.”或“..”";
    throw failure("invalidInput", `记录的名字${rule}。请换一个。`);
  }

  /** @type {(value: unknown) => string} */
  function encodeValue(value) {
    try {
      const json = JSON.stringify(value);
      if (json !== undefined) return json;
    } catch {
      // 循环引用和 BigInt 也用下面这句话说明。
    }
    throw failure("invalidInput", "这个值存不了。请只用文字、数字、真假、数组和普通对象。");
  }

  /** @param {string} name */
  function collection(name) {
    if (typeof name !== "string" || !/^[a-z][a-z0-9_]{0,31}$/.test(name)) {
      const rule = "应以小写字母开头，只含小写字母、数字和下划线，最多 32 个字符";
      throw failure("invalidInput", `集合的名字${rule}。请改成配置时用的名字。`);
    }
    return {
      /** @type {(id: string | number, value: unknown) => Promise<any>} */
      put: async (id, value) => inTurn("PUT", `${name}/${encodeId(id)}`, encodeValue(value)),
      /** @type {(id: string | number) => Promise<any>} */
      get: async (id) => inTurn("GET", `${name}/${encodeId(id)}`),
      /** @type {(id: string | number) => Promise<null>} */
      remove: async (id) => inTurn("DELETE", `${name}/${encodeId(id)}`),
      /** @type {(options?: { limit?: number }) => Promise<any[]>} */
      async list({ limit = Infinity } = {}) {
        const records = [];
        let cursor = "";
        do {
          const page = await inTurn("GET", `${name}?cursor=${encodeURIComponent(cursor)}`);
          records.push(...page.items);
          cursor = page.next;
        } while (cursor && records.length < limit);
        return records.slice(0, limit);
      },
    };
  }

  globalThis.makeloreData = { collection };
})();
