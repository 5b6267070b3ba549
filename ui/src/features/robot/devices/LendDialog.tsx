import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Dialog, ErrorNotice, Loaded, Row, Rows, TextInput } from "../../../design";
import { type Commands, call } from "../../../host";
import { POLL_MS } from "../overview";
import { useChangeDevice } from "./changes";
import type { DeviceDialogProps } from "./dialogs";

/** A whole school's agents are found by searching, not by scrolling. */
const MOST_SHOWN = 100;

export function LendDialog({ device, onClose }: DeviceDialogProps): ReactNode {
  const [search, setSearch] = useState("");
  const borrowers = useQuery({
    queryKey: ["robot.borrowers", search],
    queryFn: () => call("robot.borrowers", { search }),
    placeholderData: keepPreviousData,
    // The student may be making the agent right now.
    refetchInterval: ({ state }) => !state.data?.length && POLL_MS,
  });
  const change = useChangeDevice(device.id);
  const lend = useMutation({
    mutationFn: (agentId: string) => change({ type: "lend", agentId }),
    onSuccess: onClose,
  });

  function list(found: Commands["robot.borrowers"]["result"]): ReactNode {
    if (found.length === 0) {
      return (
        <p className="py-6 text-center text-ink-muted text-sm">
          {search.trim()
            ? "没有找到，换个词试试。"
            : "你的学生还没有智能体。请他们先在 Makelore Robot 里新建一个。"}
        </p>
      );
    }
    return (
      <Rows>
        {found.slice(0, MOST_SHOWN).map(({ agentId, agentName, userName, className }) => (
          <Row
            key={agentId}
            label={userName}
            description={[className, agentName].filter(Boolean).join(" · ")}
          >
            <Button
              size="sm"
              aria-label={`借出给${userName}的“${agentName}”`}
              disabled={lend.isPending}
              loading={lend.isPending && lend.variables === agentId}
              onClick={() => lend.mutate(agentId)}
            >
              借出
            </Button>
          </Row>
        ))}
        {found.length > MOST_SHOWN && <Row label="还有更多，请搜索。" />}
      </Rows>
    );
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`把“${device.alias}”借给学生`}
      description="不用重新激活。借出后它使用学生的智能体和设计点，聊天记录也归学生，你随时可以收回。"
    >
      <div className="flex flex-col gap-3">
        <TextInput
          autoFocus
          aria-label="搜索学生"
          placeholder="搜索学生、班级或智能体"
          icon={Search}
          value={search}
          onValueChange={setSearch}
        />
        {lend.error && <ErrorNotice error={lend.error} />}
        <Loaded query={borrowers}>{list}</Loaded>
      </div>
    </Dialog>
  );
}
