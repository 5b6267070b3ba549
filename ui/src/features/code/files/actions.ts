import { AtSign, FolderOpen, Globe, MonitorPlay } from "lucide-react";
import { revealLabel } from "../../../design";
import { type ConversationRef, call } from "../../../host";
import { extensionOf } from "../../../source/names";
import { type Action, action } from "../action";
import { insertIntoDraft, mention } from "../composer/insert";

/** A project, the conversation on screen if there is one, and the way into its browser panel. */
export type Place = {
  projectId: string;
  at: ConversationRef | undefined;
  preview: (path: string) => void;
};

export function putInDraft(at: ConversationRef, paths: string[]): void {
  insertIntoDraft(at, paths.map(mention).join(" "));
}

export function fileActions({ projectId, at, preview }: Place, path: string): Action[] {
  const file = { projectId, path };
  const isPage = ["html", "htm"].includes(extensionOf(path));
  return [
    (isPage || extensionOf(path) === "pdf") &&
      action("在预览里打开", MonitorPlay, async () => preview(path)),
    isPage && action("在浏览器中打开", Globe, () => call("files.openPage", file)),
    at && action("把路径放进输入框", AtSign, async () => putInDraft(at, [path])),
    action(revealLabel, FolderOpen, () => call("files.reveal", file)),
  ].filter((each) => !!each);
}
