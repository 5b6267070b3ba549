import { KeyRound, Laptop, type LucideIcon, School } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../design";
import type { Provider } from "../../host";

type Starter = {
  icon: LucideIcon;
  title: string;
  description: string;
  actions: [Provider, string][];
};

const starters: Starter[] = [
  {
    icon: School,
    title: "用学校的模型",
    description: "不用密钥。登录学校的服务器，老师开通后会自动出现在这里。",
    actions: [],
  },
  {
    icon: KeyRound,
    title: "申请一个密钥",
    description: "推荐 DeepSeek。需要先充值，按用量付费。",
    actions: [["deepseek", "查看申请步骤"]],
  },
  {
    icon: Laptop,
    title: "在本机运行模型",
    description: "免费，不用密钥，但对电脑配置要求较高。",
    actions: [
      ["ollama", "Ollama"],
      ["lmstudio", "LM Studio"],
    ],
  },
];

/** The three ways in for someone with no key. */
export function StarterCards({ onPick }: { onPick: (provider: Provider) => void }): ReactNode {
  return (
    <section>
      <h3 className="mb-2 font-medium text-sm">还没有密钥？</h3>
      <div className="grid grid-cols-3 gap-2">
        {starters.map(({ icon: Icon, title, description, actions }) => (
          <div key={title} className="flex flex-col rounded-xl border bg-surface p-4">
            <h4 className="flex items-center gap-2 font-medium">
              <Icon className="text-brand" />
              {title}
            </h4>
            <p className="mt-1.5 mb-3 text-ink-muted text-sm">{description}</p>
            <div className="mt-auto flex flex-wrap gap-2">
              {actions.map(([provider, label]) => (
                <Button key={provider} size="sm" onClick={() => onPick(provider)}>
                  {label}
                </Button>
              ))}
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}
