import { MessageCircleQuestionMark } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, TextArea, TextInput } from "../../../design";
import { RequestCard, type RequestProps } from "./RequestCard";

function Options(props: { options: string[]; onPick: (option: string) => void }): ReactNode {
  return (
    <div className="flex min-h-9 flex-col gap-1 overflow-y-auto">
      {[...new Set(props.options)].map((option) => (
        <button
          key={option}
          type="button"
          onClick={() => props.onPick(option)}
          className="wrap-anywhere shrink-0 rounded-lg border bg-surface px-3 py-1.5 text-left -outline-offset-2 transition-colors hover:border-brand-mid hover:bg-brand-soft"
        >
          {option}
        </button>
      ))}
    </div>
  );
}

/** Something that the agent wants to know from the user. */
export function Question({
  request,
  onAnswer,
}: RequestProps<"select" | "confirm" | "input" | "editor">): ReactNode {
  const { kind, title } = request;
  const [text, setText] = useState("initial" in request ? (request.initial ?? "") : "");
  const typed = kind !== "confirm";
  const empty = text.trim() === "";
  const submit = () => empty || onAnswer({ type: "text", text });
  const field = { "aria-label": "回答", value: text, onValueChange: setText };

  const footer = (
    <>
      {typed && kind !== "editor" && (
        <TextInput
          {...field}
          size="sm"
          placeholder={kind === "select" ? "都不合适？写下你的想法" : "写下你的回答"}
          onSubmit={submit}
          className="flex-1"
        />
      )}
      <Button size="sm" variant="ghost" onClick={() => onAnswer({ type: "cancel" })}>
        取消
      </Button>
      {kind === "confirm" && (
        <>
          <Button size="sm" className="min-w-12" onClick={() => onAnswer({ type: "deny" })}>
            否
          </Button>
          <Button
            size="sm"
            variant="primary"
            className="min-w-12"
            onClick={() => onAnswer({ type: "allow" })}
          >
            是
          </Button>
        </>
      )}
      {typed && (
        <Button size="sm" variant="primary" disabled={empty} onClick={submit}>
          提交
        </Button>
      )}
    </>
  );

  return (
    <RequestCard label="等待回答" icon={MessageCircleQuestionMark} title={title} footer={footer}>
      {request.kind === "select" && (
        <Options
          options={request.options}
          onPick={(option) => onAnswer({ type: "text", text: option })}
        />
      )}
      {kind === "editor" && <TextArea {...field} minRows={4} maxRows={8} />}
    </RequestCard>
  );
}
