import type { ReactNode } from "react";
import type { Preset } from "../../host";
import { OutsideLink } from "./OutsideLink";

type Advice = { steps: Record<string, ReactNode>; cost: string };

const LOCAL_COST = "不花钱，对话也不离开这台电脑；但需要较大的内存，小模型写程序的能力也比较有限。";

function adviceFor({ provider, keyUrl }: Preset): Advice | null {
  switch (provider) {
    case "deepseek":
      return {
        steps: {
          register: (
            <>
              打开{" "}
              {keyUrl ? (
                <OutsideLink url={keyUrl}>DeepSeek 开放平台</OutsideLink>
              ) : (
                "DeepSeek 开放平台"
              )}
              ，注册并登录。
            </>
          ),
          pay: "按页面提示完成认证，充值一小笔。未成年人请让家长或老师帮忙。",
          key: "在“API keys”页面创建密钥，复制后粘贴到下面。",
        },
        cost: "按用量从余额扣费，和免费的网页聊天是两回事。智能体写程序比聊天用得多，建议先少充一点，单价以官网为准。",
      };
    case "ollama":
      return {
        steps: {
          install: (
            <>
              安装并打开 <OutsideLink url="https://ollama.com/download">Ollama</OutsideLink>
              ，下载一个支持工具调用（tools）的模型。
            </>
          ),
          pick: "点“获取模型列表”，勾选下载好的模型。",
        },
        cost: LOCAL_COST,
      };
    case "lmstudio":
      return {
        steps: {
          install: (
            <>
              安装并打开 <OutsideLink url="https://lmstudio.ai">LM Studio</OutsideLink>
              ，下载一个支持工具调用的模型。
            </>
          ),
          pick: "在它的开发者页面启动本地服务，再回到这里点“获取模型列表”。",
        },
        cost: LOCAL_COST,
      };
    default:
      return null;
  }
}

/** First steps, for the services offered to someone who has never had a key. */
export function Guide({ preset }: { preset: Preset }): ReactNode {
  const advice = adviceFor(preset);
  if (!advice) return null;
  return (
    <div className="rounded-lg bg-brand-soft px-4 py-3 text-sm">
      <ol className="list-inside list-decimal space-y-0.5 marker:text-ink-muted">
        {Object.entries(advice.steps).map(([name, step]) => (
          <li key={name}>{step}</li>
        ))}
      </ol>
      <p className="mt-1.5 text-ink-soft text-xs">{advice.cost}</p>
    </div>
  );
}
