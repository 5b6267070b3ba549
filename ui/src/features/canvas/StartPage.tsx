import { useMutation } from "@tanstack/react-query";
import { Lightbulb, NotebookPen, Palette } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import { Button } from "../../design";
import { call } from "../../host";
import { MissingAbility, Trouble } from "../services";
import { Ideas } from "./Ideas";
import { MessageBox } from "./MessageBox";
import { paths } from "./paths";
import { useLobby } from "./state/lobby";
import { studioAt } from "./state/studio";
import { nameFrom, useListChanges } from "./workspaces";

const setDraft = (draft: string) => useLobby.setState({ draft });

/** One sentence makes a workspace, names it, and is its first message or else its subject. */
export function StartPage(): ReactNode {
  const [, navigate] = useLocation();
  const draft = useLobby((lobby) => lobby.draft);
  const { put } = useListChanges();
  useEffect(() => useLobby.setState({ lastId: null }), []);

  const create = useMutation({
    async mutationFn({ send }: { send: boolean }) {
      const { nextId: workspaceId } = useLobby.getState();
      const summary = await call("canvas.name", { workspaceId, name: nameFrom(draft) });
      // Signed out meanwhile: the box is now someone else's.
      if (useLobby.getState().nextId !== workspaceId) return workspaceId;
      const studio = studioAt(workspaceId);
      const sentence = useLobby.getState().draft;
      if (send) {
        studio.setDraft(sentence);
        void studio.say();
      } else {
        studio.type("subject", sentence);
        studio.commit("subject");
      }
      useLobby.setState({ draft: "", nextId: crypto.randomUUID(), lastId: workspaceId });
      put(summary);
      return workspaceId;
    },
  });

  function start(send: boolean): void {
    create.mutate(
      { send },
      { onSuccess: (id) => navigate(paths.workspace(id), { replace: true }) },
    );
  }

  return (
    <div className="flex flex-1 overflow-y-auto p-8">
      <div className="m-auto flex w-full max-w-2xl flex-col gap-3 pb-8 text-center">
        <div className="mx-auto grid size-12 place-items-center rounded-xl bg-spark-soft text-spark-ink">
          <Palette className="size-5.5" />
        </div>
        <h1 className="mt-1 font-semibold text-2xl">今天想画点什么？</h1>
        <p className="-mt-1 mb-3 text-ink-muted">
          说一句就行。设计师会陪你把它想清楚，再生成图片或视频。
        </p>
        <MissingAbility ability="chat">也可以先自己填表单。</MissingAbility>
        {create.error && <Trouble problem={create.error} />}
        <MessageBox
          value={draft}
          onValueChange={setDraft}
          placeholder="比如：给科技节画一张海报，一个机器人在给向日葵浇水"
          minRows={3}
          busy={create.isPending}
          onSend={() => start(true)}
          tools={
            <>
              <Button
                size="sm"
                variant="ghost"
                icon={NotebookPen}
                disabled={create.isPending}
                onClick={() => start(false)}
              >
                自己填表单
              </Button>
              <Button
                size="sm"
                variant="ghost"
                icon={Lightbulb}
                onClick={() => navigate(paths.museum)}
              >
                获取灵感
              </Button>
            </>
          }
        />
        <div className="mt-2">
          <Ideas draft={draft} onPick={setDraft} />
        </div>
      </div>
    </div>
  );
}
