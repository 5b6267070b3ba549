import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, Dialog, Progress, toast } from "../../design";
import type { ExhibitRecord } from "../contract";
import { Cell, Table } from "../parts/Table";
import { each, type Outcome } from "./changes";

export type Batch = {
  /** Such as 发布. */
  verb: string;
  records: ExhibitRecord[];
  act: (record: ExhibitRecord) => Promise<unknown>;
};

function Report({ failures }: Outcome): ReactNode {
  return (
    <Table label="没有完成的提示词" columns={[["标题", "w-44"], ["原因"]]}>
      {failures.map(({ record, error }) => (
        <tr key={record.id}>
          <Cell>{record.title}</Cell>
          <Cell soft wrap>
            {error.message}
          </Cell>
        </tr>
      ))}
    </Table>
  );
}

/** Does one thing to many exhibits. `onDone` gets the id of each that went through. */
export function useBatch(
  onDone: (id: string) => void,
): [dialog: ReactNode, start: (batch: Batch) => void] {
  const [tried, setTried] = useState(0);
  const run = useMutation({
    mutationFn: ({ records, act, stop }: Batch & { stop: AbortController }) =>
      each(
        records,
        (record) => act(record).then(() => onDone(record.id)),
        stop.signal,
        ({ done, failures }) => setTried(done + failures.length),
      ),
    onSuccess({ done, failures }, { verb }) {
      if (failures.length === 0) toast.success(`已${verb} ${done} 条`);
    },
  });

  function start(batch: Batch): void {
    setTried(0);
    run.mutate({ ...batch, stop: new AbortController() });
  }

  if (run.isPending) {
    const { verb, records, stop } = run.variables;
    const progress = (
      <Dialog
        open
        title={`${verb} ${records.length} 条提示词`}
        footer={<Button onClick={() => stop.abort()}>停止</Button>}
      >
        <Progress
          label={`正在${verb}`}
          value={tried / records.length}
          detail={`${tried} / ${records.length}`}
        />
      </Dialog>
    );
    return [progress, start];
  }
  if (!run.isSuccess || run.data.failures.length === 0) return [null, start];
  const { verb, records } = run.variables;
  const report = (
    <Dialog
      open
      size="md"
      title={`有 ${records.length - run.data.done} 条没有${verb}`}
      description={run.data.done > 0 && `其余 ${run.data.done} 条已经${verb}。`}
      onOpenChange={run.reset}
      footer={
        <Button variant="primary" onClick={run.reset}>
          知道了
        </Button>
      }
    >
      <Report {...run.data} />
    </Dialog>
  );
  return [report, start];
}
