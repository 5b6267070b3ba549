import { useQuery, useQueryClient } from "@tanstack/react-query";
import { MessagesSquare, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog, EmptyState, LoadFailed, Loading, Select } from "../../../design";
import { call } from "../../../host";
import { POLL_MS } from "../overview";
import { devicesIn, formatDay, type Place, shownDay } from "./days";
import { Turns } from "./Turns";

type Doomed = Place & { turnId: string | null; title: string };

/** `Select` takes an empty value for none, and that is the id of 试聊. */
const PREFIX = "device:";

export function History({ agentId }: { agentId: string }): ReactNode {
  const queries = useQueryClient();
  const [chosen, setChosen] = useState<Partial<Place>>({});
  const [doomed, setDoomed] = useState<Doomed | null>(null);
  const queryKey = ["robot.history", agentId];
  const {
    data: days,
    error,
    refetch,
  } = useQuery({
    queryKey,
    queryFn: () => call("robot.days", { agentId }),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  if (!days) return error ? <LoadFailed error={error} onRetry={refetch} /> : <Loading />;

  const shown = shownDay(days, chosen);
  if (!shown) {
    return (
      <EmptyState
        icon={MessagesSquare}
        title="还没有聊天记录"
        description="在右边试聊一句，或者唤醒机器人。说过的话和每一步的用时都会记在这里。"
        className="mt-24"
      />
    );
  }
  const { deviceId, day } = shown;
  // Another robot's turn must not take the reader away.
  if (chosen.deviceId !== deviceId || chosen.day !== day) setChosen({ deviceId, day });

  async function remove({ title: _, ...which }: Doomed): Promise<void> {
    await call("robot.deleteTurns", { agentId, ...which });
    await queries.invalidateQueries({ queryKey });
  }

  return (
    <section aria-label="聊天记录" className="flex flex-col gap-4">
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label="设备"
          className="w-44"
          options={devicesIn(days).map(({ value, label }) => ({ value: PREFIX + value, label }))}
          value={PREFIX + deviceId}
          onValueChange={(next) => setChosen({ deviceId: next.slice(PREFIX.length), day })}
        />
        <Select
          aria-label="日期"
          className="w-48"
          options={days
            .filter((each) => each.deviceId === deviceId)
            .map((each) => ({
              value: each.day,
              label: `${formatDay(each.day)} · ${each.turns} 轮`,
            }))}
          value={day}
          onValueChange={(next) => setChosen({ deviceId, day: next })}
        />
        <Button
          size="sm"
          variant="ghost"
          icon={Trash2}
          className="ml-auto"
          onClick={() =>
            setDoomed({
              deviceId,
              day,
              turnId: null,
              title: `删除${formatDay(day)}的 ${shown.turns} 轮对话？`,
            })
          }
        >
          删除这一天
        </Button>
      </div>
      <Turns
        key={`${deviceId} ${day}`}
        agentId={agentId}
        of={shown}
        onDelete={(turnId) => setDoomed({ deviceId, day, turnId, title: "删除这一轮对话？" })}
      />
      {doomed && (
        <ConfirmDialog
          open
          danger
          onOpenChange={() => setDoomed(null)}
          title={doomed.title}
          description="删除后无法恢复。已经写进记忆的内容不会跟着删除，可以到“记忆”里修改。"
          confirmLabel="删除"
          onConfirm={() => remove(doomed)}
        />
      )}
    </section>
  );
}
