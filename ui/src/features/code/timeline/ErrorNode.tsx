import type { ReactNode } from "react";
import { Button, ErrorNotice } from "../../../design";
import { focusComposer } from "../composer/focus";
import { useConversation, useNode } from "../conversation/context";
import type { Turn } from "../conversation/turns";
import { FixAccountButton } from "../models/FixAccountButton";

type ErrorNodeProps = {
  id: string;
  turn: Turn;
  /** Only the error that the conversation now ends on offers a next step. */
  current: boolean;
};

export function ErrorNode({ id, turn, current }: ErrorNodeProps): ReactNode {
  const { send } = useConversation();
  const node = useNode(id);
  const asked = useNode(turn.id);
  if (node?.kind !== "error") return null;

  // Once work has been done, asking again would have it done twice.
  const again = !turn.produced && asked?.kind === "user" ? asked : null;
  function retry(): void {
    void send(again ?? { text: "继续", attachments: [] });
    focusComposer();
  }

  return (
    <ErrorNotice
      error={{ code: node.code, message: node.text, detail: node.detail }}
      action={
        current && (
          <>
            <FixAccountButton code={node.code} />
            <Button size="sm" onClick={retry}>
              {again === null ? "继续" : "重试"}
            </Button>
          </>
        )
      }
    />
  );
}
