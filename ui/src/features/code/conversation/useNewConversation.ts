import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { toast } from "../../../design";
import { call } from "../../../host";
import { paths } from "../navigation/paths";

type NewConversation = { start: (agentId: string) => void; pending: boolean };

/** Creates a conversation with an agent and opens it. */
export function useNewConversation(projectId: string): NewConversation {
  const [, navigate] = useLocation();
  const { mutate, isPending } = useMutation({
    mutationFn: (agentId: string) =>
      call("conversations.create", { projectId, agentId, conversationId: crypto.randomUUID() }),
    onSuccess: ({ id }) => navigate(paths.conversation(projectId, id)),
    onError: toast.error,
  });
  return { start: (agentId) => !isPending && mutate(agentId), pending: isPending };
}
