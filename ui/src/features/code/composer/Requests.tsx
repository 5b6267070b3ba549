import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, ErrorNotice } from "../../../design";
import { type Answer, call } from "../../../host";
import { useConversation, useView } from "../conversation/context";
import { Approval } from "./Approval";
import { Confirmation } from "./Confirmation";
import { focusComposer } from "./focus";
import { insertIntoDraft } from "./insert";
import { Question } from "./Question";

type Reply = { requestId: string; answer: Answer };

/** What the run is waiting for. It never takes the focus: an Enter meant for typing must not answer. */
export function Requests(): ReactNode {
  const { ref } = useConversation();
  const request = useView((view) => view.transcript?.state.request);
  const { mutate, reset, variables, error } = useMutation({
    mutationFn: (reply: Reply) => call("conversations.answer", { ...ref, ...reply }),
    onMutate: focusComposer,
  });

  function giveUp({ requestId, answer }: Reply): void {
    // The question is going away, and what was typed for it need not.
    if (answer.type === "text") insertIntoDraft(ref, answer.text);
    if (requestId === request?.id) mutate({ requestId, answer: { type: "cancel" } });
    else reset();
    focusComposer();
  }

  function card(): ReactNode {
    if (!request || request.id === variables?.requestId) return null;
    const onAnswer = (answer: Answer) => mutate({ requestId: request.id, answer });
    if (request.kind === "approval") {
      return <Approval key={request.id} request={request} onAnswer={onAnswer} />;
    }
    if (request.kind === "confirmation") {
      return <Confirmation key={request.id} request={request} onAnswer={onAnswer} />;
    }
    return <Question key={request.id} request={request} onAnswer={onAnswer} />;
  }

  return (
    <>
      {error && (
        <ErrorNotice
          error={error}
          action={
            <>
              <Button size="sm" onClick={() => mutate(variables)}>
                重试
              </Button>
              <Button size="sm" onClick={() => giveUp(variables)}>
                取消
              </Button>
            </>
          }
        />
      )}
      {card()}
    </>
  );
}
