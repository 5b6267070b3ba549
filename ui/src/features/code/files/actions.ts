import { AtSign, FolderOpen, Globe } from "lucide-react";
import { type ConversationRef, call } from "../../../host";
import { type Action, action } from "../action";
import { insertIntoDraft, mention } from "../composer/insert";
import { extensionOf } from "./names";

/** A project, and the conversation on screen if there is one. */
export type Place = { projectId: string; at: ConversationRef | undefined };

export function putInDraft(at: ConversationRef, paths: string[]): void {
  insertIntoDraft(at, paths.map(mention).join(" "));
}

export function fileActions({ projectId, at }: Place, path: string): Action[] {
  const file = { projectId, path };
  return [
    ["html", "htm"].includes(extensionOf(path)) &&
      action("在浏览器中打开", Globe, () => call("files.openPage", file)),
    at && action("把路径放进输入框", AtSign, async () => putInDraft(at, [path])),
    action("在文件夹中显示", FolderOpen, () => call("files.reveal", file)),
  ].filter((each) => !!each);
}
