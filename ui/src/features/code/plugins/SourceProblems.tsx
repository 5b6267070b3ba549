import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, ErrorDetail, Notice, toast } from "../../../design";
import { call, type PluginBoard } from "../../../host";

type Problem = PluginBoard["problems"][number];

const sourceNames: Record<Problem["source"], string> = {
  catalog: "官方目录",
  library: "你的插件库",
  store: "已下载的官方插件",
  device: "本机插件",
  project: "项目的插件设置",
};

function SharedProblem({
  error,
  sources,
}: {
  error: Problem["error"];
  sources: string[];
}): ReactNode {
  const refresh = useMutation({
    mutationFn: () => call("plugins.refresh", null),
    onError: toast.error,
  });
  const retry = (
    <Button size="sm" loading={refresh.isPending} onClick={() => refresh.mutate()}>
      重试
    </Button>
  );
  return (
    <Notice tone="warning" action={retry}>
      <p className="font-medium">没能读取{sources.join("、")}</p>
      <p className="whitespace-pre-line">{error.message}</p>
      {error.detail && <ErrorDetail detail={error.detail} />}
    </Notice>
  );
}

/** A notice for each failure. One that two sources share, such as being offline, is told once. */
export function SourceProblems({ problems }: { problems: Problem[] }): ReactNode {
  const distinct = new Map(problems.map(({ error }) => [error.message, error]));
  return [...distinct].map(([message, error]) => (
    <SharedProblem
      key={message}
      error={error}
      sources={problems
        .filter((problem) => problem.error.message === message)
        .map(({ source }) => sourceNames[source])}
    />
  ));
}
