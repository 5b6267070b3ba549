import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  formatWhen,
  Loaded,
  Notice,
  Row,
  Rows,
  RowText,
  Section,
  Switch,
  toast,
} from "../../../design";
import { call, type Rendering } from "../../../host";
import { RestartButton } from "../RestartButton";

const queryKey = ["app.rendering"];

const modes = { hardware: "硬件加速", software: "软件渲染", browser: "由浏览器决定" };

function explain({ mode, reason, saved }: Rendering): string | undefined {
  if (reason === "flag") return "这次是用 --safe-mode 参数启动的。";
  if (reason === "setting") return "因为你打开了安全模式。";
  if (reason === null)
    return mode === "software" ? "这台电脑没有可用的显卡，这样绘制更快。" : undefined;
  const when = saved?.reason === reason ? `（${formatWhen(saved.at)}）` : "";
  return `Makelore 连续几次没能正常启动，于是自动打开了安全模式${when}。`;
}

/** What a restart would change. A flag lasts for one start, whatever the switch says. */
function pendingChange({ reason, saved }: Rendering): string | null {
  if (saved) return reason ? null : "下次启动时进入安全模式。";
  return reason && reason !== "flag" ? "下次启动时退出安全模式。" : null;
}

function Controls({ rendering }: { rendering: Rendering }): ReactNode {
  const queries = useQueryClient();
  const switching = useMutation({
    mutationFn: (on: boolean) => call("app.setSafeMode", { on }),
    onSuccess: (next) => queries.setQueryData(queryKey, next),
    onError: toast.error,
  });
  const pending = pendingChange(rendering);
  return (
    <>
      <Rows>
        <Row label="渲染方式" description={explain(rendering)}>
          {modes[rendering.mode]}
        </Row>
        <li>
          <Switch
            checked={rendering.saved !== null}
            onCheckedChange={(on) => switching.mutate(on)}
            className="px-4 py-2.5"
          >
            <RowText
              label="安全模式"
              description="窗口空白、闪烁或花屏时打开。它不用显卡绘制界面，可能会慢一些。"
            />
          </Switch>
        </li>
      </Rows>
      {pending && <Notice action={<RestartButton size="sm" />}>{pending}</Notice>}
    </>
  );
}

export function RenderingSection(): ReactNode {
  const rendering = useQuery({ queryKey, queryFn: () => call("app.rendering", null) });
  return (
    <Section title="显示">
      <Loaded query={rendering}>{(data) => <Controls rendering={data} />}</Loaded>
    </Section>
  );
}
