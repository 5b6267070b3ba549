import { clsx } from "clsx";
import type { ReactNode } from "react";

type TranscriptProps = {
  /** Who asked. */
  user: string;
  messages: { fromUser: boolean; text: string }[];
};

/** Questions and answers as plain text, not Markdown: every character that the server has. */
export function Transcript({ user, messages }: TranscriptProps): ReactNode {
  return (
    <ol className="flex flex-col gap-2">
      {messages.map(({ fromUser, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a message has no id, and the order is fixed.
        <li key={index} className={clsx("rounded-xl px-3.5 py-2.5", fromUser && "bg-hover")}>
          <p className="text-ink-muted text-xs">{fromUser ? user : "智能体"}</p>
          <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
        </li>
      ))}
    </ol>
  );
}
