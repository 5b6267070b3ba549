import { memo, type ReactNode } from "react";
import { Badge, useFollow } from "../../../design";
import { TurnFacts } from "../TurnFacts";
import type { Exchange } from "./trial";

/** Chinese sentences follow each other directly, and others after a space. */
const spaced = (sentence: string) => (/[!-~]$/.test(sentence) ? `${sentence} ` : sentence);

type ExchangeViewProps = { exchange: Exchange; speaking: boolean };

const ExchangeView = memo(function ExchangeView({
  exchange,
  speaking,
}: ExchangeViewProps): ReactNode {
  const { heard, turn, interrupted } = exchange;
  const said = exchange.said.map(spaced);
  return (
    <div className="wrap-anywhere flex flex-col gap-2">
      {heard && (
        <p className="ml-8 self-end whitespace-pre-wrap rounded-xl bg-selected px-3 py-1.5">
          {heard}
        </p>
      )}
      {said.length > 0 && (
        <p className="mr-4 self-start rounded-xl border bg-canvas px-3 py-1.5">
          {said.slice(0, -1).join("")}
          <span className={speaking ? "rounded-sm bg-spark-soft text-spark-ink" : undefined}>
            {said.at(-1)}
          </span>
        </p>
      )}
      {turn && <TurnFacts turn={turn} />}
      {interrupted && (
        <div className="flex">
          <Badge>被打断</Badge>
        </div>
      )}
    </div>
  );
});

/** The conversation so far. A sentence appears when its sound begins. */
export function Subtitles({
  exchanges,
  speaking,
}: {
  exchanges: Exchange[];
  speaking: boolean;
}): ReactNode {
  const { viewport, content } = useFollow(null);
  return (
    <div ref={viewport} className="relative min-h-0 flex-1 overflow-y-auto">
      <div ref={content} role="log" aria-label="试聊内容" className="flex flex-col gap-4 px-4 py-2">
        {exchanges.map((exchange) => (
          <ExchangeView
            key={exchange.id}
            exchange={exchange}
            speaking={speaking && exchange === exchanges.at(-1)}
          />
        ))}
        {exchanges.length === 0 && (
          <p className="px-4 pt-6 text-center text-ink-muted text-sm">
            不用机器人也能聊。打字或点麦克风，听到的回答和真的机器人一样。
          </p>
        )}
      </div>
    </div>
  );
}
