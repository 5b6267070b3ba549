// The Robot module: agents, and the Xiaozhi robots that speak for them.

import { Link2Off } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect, useLocation, useSearchParams } from "wouter";
import { Button, EmptyState, LoadFailed, Loading } from "../../design";
import { AbilitiesProvider } from "../services";
import { AgentPage } from "./AgentPage";
import { useOverview } from "./overview";
import { paths } from "./paths";
import { Sidebar } from "./Sidebar";
import { StartPage } from "./StartPage";

export default function Robot(): ReactNode {
  const [location, navigate] = useLocation();
  const agentId = useSearchParams()[0].get("agent");
  const { data: overview, error, refetch } = useOverview();

  function page(): ReactNode {
    if (!overview) {
      return error ? <LoadFailed error={error} onRetry={refetch} className="m-6" /> : <Loading />;
    }
    const { agents } = overview;
    if (agentId === null) {
      const first = location === paths.start ? undefined : agents[0];
      return first ? (
        <Redirect to={paths.agent(first.id)} replace />
      ) : (
        <StartPage agents={agents} />
      );
    }
    const agent = agents.find(({ id }) => id === agentId);
    if (agent) return <AgentPage key={agentId} agent={agent} overview={overview} />;
    return (
      <EmptyState
        icon={Link2Off}
        title="你的账号里没有这个智能体"
        description="它可能属于别的账号或别的服务器，也可能已经删除。智能体的链接只有它的主人登录后才能打开。"
        className="flex-1"
        action={
          <Button variant="primary" onClick={() => navigate(paths.home, { replace: true })}>
            {agents.length > 0 ? "回到我的智能体" : "新建一个智能体"}
          </Button>
        }
      />
    );
  }

  return (
    <AbilitiesProvider>
      <div className="flex h-full overflow-hidden">
        <Sidebar overview={overview} selectedId={agentId} />
        <main className="isolate flex min-w-0 flex-1 flex-col">{page()}</main>
      </div>
    </AbilitiesProvider>
  );
}
