import { History as HistoryIcon, Link2, SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, keyboardScroll, Segmented } from "../../design";
import type { RobotAgent, RobotOverview } from "../../host";
import { MissingAbilities } from "../services";
import { copyLink } from "./actions";
import { Devices } from "./devices/Devices";
import { History } from "./history/History";
import { Memory } from "./settings/Memory";
import { SaveBar } from "./settings/SaveBar";
import { Settings } from "./settings/Settings";
import { TrialPanel } from "./trial/TrialPanel";

const views = [
  { value: "setup", label: "设备与设置", icon: SlidersHorizontal },
  { value: "history", label: "聊天记录", icon: HistoryIcon },
] as const;

const needs = {
  chat: "没有它，智能体无法回答。",
  transcription: "没有它，智能体听不懂说话，只能打字试聊。",
  speech: "没有它，智能体发不出声音。",
};

const NO_MODELS = {
  problem: "还没有模型，智能体现在不能回答。",
  remedy: "管理员在“模型与服务”里添加一个阿里云百炼的密钥，它就能听、能想、能说。",
};

type AgentPageProps = { agent: RobotAgent; overview: RobotOverview };

/** 试聊 stays beside everything else, so that a change can be tried at once. */
export function AgentPage({ agent, overview }: AgentPageProps): ReactNode {
  const [view, setView] = useState<(typeof views)[number]["value"]>("setup");
  return (
    <div className="flex min-h-0 flex-1">
      <div className="@container flex min-w-0 flex-1 flex-col">
        <header className="flex h-14 shrink-0 items-center gap-2 border-b pr-4 pl-6">
          <h1 className="min-w-0 flex-1 truncate font-medium">{agent.settings.name}</h1>
          <Button size="sm" variant="ghost" icon={Link2} onClick={() => copyLink(agent.id)}>
            <span className="@max-lg:sr-only">复制链接</span>
          </Button>
          <Segmented label="查看" options={views} value={view} onValueChange={setView} />
        </header>
        <div
          ref={keyboardScroll}
          key={view}
          className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
        >
          <div className="mx-auto flex max-w-3xl flex-col gap-7 p-6">
            {view === "setup" ? (
              <>
                <MissingAbilities needs={needs} whenNone={NO_MODELS} />
                <Devices agent={agent} overview={overview} />
                <Settings agent={agent} />
                <Memory agent={agent} />
              </>
            ) : (
              <History agentId={agent.id} />
            )}
          </div>
        </div>
        <SaveBar agent={agent} />
      </div>
      <TrialPanel agent={agent} />
    </div>
  );
}
