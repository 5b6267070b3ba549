import { useQuery } from "@tanstack/react-query";
import { Wifi, WifiHigh, WifiLow } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ErrorNotice, Row, Rows, Spinner } from "../../../design";
import { call, type HostError } from "../../../host";
import { PhoneStep } from "./PhoneStep";
import { HOTSPOT_MODE, StepBody, type StepProps, WifiSettingsButton } from "./parts";

const RESCAN_MS = 5000;

function Signal({ percent }: { percent: number }): ReactNode {
  if (percent >= 60) return <Wifi role="img" aria-label="信号强" />;
  if (percent >= 30) return <WifiHigh role="img" aria-label="信号一般" />;
  return <WifiLow role="img" aria-label="信号弱" />;
}

export function FindStep(props: StepProps & { error: HostError | null }): ReactNode {
  const { flow, dispatch } = props;
  const scan = useQuery({
    queryKey: ["robot.scan"],
    queryFn: () => call("robot.scan", null),
    gcTime: 0,
    // The user may only now be switching the robot on.
    refetchInterval: (query) => (query.state.error ? false : RESCAN_MS),
  });
  if (scan.error?.code === "noWifi") return <PhoneStep flow={flow} dispatch={dispatch} noWifi />;

  const hotspots = scan.data ?? [];
  const error = scan.error ?? props.error;
  return (
    <StepBody
      face="hotspot"
      title="让机器人进入配网模式"
      lead={`${HOTSPOT_MODE}它会开启一个以 Xiaozhi- 开头的热点。`}
      onBack={() => dispatch({ type: "restart" })}
      actions={
        <>
          <Button onClick={() => dispatch({ type: "phone" })}>改用手机</Button>
          <Button onClick={() => dispatch({ type: "join", ssid: null })}>手动连接</Button>
        </>
      }
    >
      {error && <ErrorNotice error={error} action={<WifiSettingsButton size="sm" />} />}
      {hotspots.length > 0 && (
        <Rows>
          {hotspots.map(({ ssid, signal }) => (
            <Row key={ssid} label={ssid}>
              <Signal percent={signal} />
              <Button
                size="sm"
                variant="primary"
                aria-label={`连接 ${ssid}`}
                onClick={() => dispatch({ type: "join", ssid })}
              >
                连接
              </Button>
            </Row>
          ))}
        </Rows>
      )}
      <div role="status" className="flex min-h-7 items-center gap-2 text-ink-muted text-sm">
        {scan.error ? (
          <>
            <span className="flex-1">也可以自己连上机器人的热点，再点“手动连接”。</span>
            <Button size="sm" loading={scan.isFetching} onClick={() => scan.refetch()}>
              重新搜索
            </Button>
          </>
        ) : hotspots.length > 0 ? (
          "连接期间电脑会暂时断网，完成或取消后自动连回原来的网络。"
        ) : (
          <>
            <Spinner />
            {scan.data ? "还没找到，仍在搜索。把机器人放近一些试试。" : "正在搜索附近的机器人…"}
          </>
        )}
      </div>
    </StepBody>
  );
}
