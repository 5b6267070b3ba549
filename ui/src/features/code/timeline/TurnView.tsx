import { memo, type ReactNode } from "react";
import { CopyButton } from "../../../design";
import { useNode, useView } from "../conversation/context";
import type { Turn } from "../conversation/turns";
import { LongText } from "../markdown/LongText";
import { Markdown } from "../markdown/Markdown";
import { ErrorNode } from "./ErrorNode";
import { ProcessTrack, Starting } from "./ProcessTrack";

const turnStyle = "group/turn flex flex-col gap-3";

function Bubble({ text }: { text: string }): ReactNode {
  return (
    <div className="mb-1 max-w-[85%] self-end rounded-2xl bg-hover px-4 py-2.5">
      <LongText text={text} initial={1500} />
    </div>
  );
}

function UserMessage({ id }: { id: string }): ReactNode {
  return <Bubble text={useNode(id)?.text ?? ""} />;
}

function Conclusion({ id }: { id: string }): ReactNode {
  const node = useNode(id);
  if (!node) return null;
  return (
    <div>
      <Markdown text={node.text} streaming={node.status === "active"} />
    </div>
  );
}

function CopyConclusion({ ids }: { ids: string[] }): ReactNode {
  const text = useView((view) =>
    ids.map((id) => view.transcript?.nodes.get(id)?.text).join("\n\n"),
  );
  return (
    <div className="-mt-2 -mb-4 -ml-1.5 opacity-0 transition-opacity focus-within:opacity-100 group-hover/turn:opacity-100">
      <CopyButton text={text} label="复制回复" />
    </div>
  );
}

type TurnViewProps = { turn: Turn; live: boolean; latest: boolean };

export const TurnView = memo(function TurnView({ turn, live, latest }: TurnViewProps): ReactNode {
  const { user, conclusion, errors } = turn;
  return (
    <article className={turnStyle}>
      {user !== null && <UserMessage id={user} />}
      <ProcessTrack turn={turn} live={live} />
      {conclusion.map((id) => (
        <Conclusion key={id} id={id} />
      ))}
      {errors.map((id) => (
        <ErrorNode key={id} id={id} turn={turn} current={latest && !live && id === errors.at(-1)} />
      ))}
      {!live && conclusion.length > 0 && errors.length === 0 && <CopyConclusion ids={conclusion} />}
    </article>
  );
});

/** A message that the host has yet to confirm, laid out as it will be afterwards. */
export function SendingTurn({ text }: { text: string }): ReactNode {
  return (
    <article className={turnStyle}>
      <Bubble text={text} />
      <Starting />
    </article>
  );
}
