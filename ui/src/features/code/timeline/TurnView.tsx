import { memo, type ReactNode } from "react";
import { CopyButton } from "../../../design";
import { useConversation, useNode, useTranscript } from "../conversation/context";
import type { Content } from "../conversation/store";
import type { Turn } from "../conversation/turns";
import { Markdown } from "../markdown/Markdown";
import { ErrorNode } from "./ErrorNode";
import { ProcessTrack, Starting } from "./ProcessTrack";
import { Recorded } from "./Recorded";
import { Bubble, UserMessage } from "./UserMessage";

const turnStyle =
  "group/turn flex scroll-mt-6 flex-col gap-3 rounded-xl aria-[current]:bg-warning-soft aria-[current]:ring-12 aria-[current]:ring-warning-soft";

function Conclusion({ id }: { id: string }): ReactNode {
  const { projectId } = useConversation().ref;
  const node = useNode(id);
  if (!node) return null;
  return (
    <div>
      <Markdown projectId={projectId} text={node.text} streaming={node.status === "active"} />
    </div>
  );
}

function CopyConclusion({ ids }: { ids: string[] }): ReactNode {
  const text = useTranscript((transcript) =>
    ids.map((id) => transcript?.nodes.get(id)?.text).join("\n\n"),
  );
  return (
    <div className="-mt-2 -mb-4 -ml-1.5 opacity-0 transition-opacity focus-within:opacity-100 group-hover/turn:opacity-100">
      <CopyButton text={text} label="复制回复" />
    </div>
  );
}

type TurnViewProps = { turn: Turn; live: boolean; latest: boolean; found: boolean };

export const TurnView = memo(function TurnView({
  turn,
  live,
  latest,
  found,
}: TurnViewProps): ReactNode {
  const { user, conclusion, errors } = turn;
  return (
    <article className={turnStyle} aria-current={found || undefined}>
      {user !== null && <UserMessage id={user} />}
      <ProcessTrack turn={turn} live={live} />
      {turn.records.length > 0 && <Recorded ids={turn.records} />}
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
export function SendingTurn({ content }: { content: Content }): ReactNode {
  return (
    <article className={turnStyle}>
      <Bubble content={content} />
      <Starting />
    </article>
  );
}
