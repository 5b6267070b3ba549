import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, Dialog, ErrorNotice, Field, TextInput, useFields } from "../../design";
import { call, type Profile, type ServerView } from "../../host";
import { logOut, serverName } from "../account";
import { findProblems, toDetails, toTyped } from "./details";

function SyncTerms({ server }: { server: ServerView }): ReactNode {
  const atSchool = server.address !== null;
  return (
    <section className="rounded-xl bg-surface p-4 text-sm">
      <h3 className="font-medium">你和 AI 的问答会同步到服务器</h3>
      <ul className="wrap-anywhere mt-2 flex list-disc flex-col gap-1 pl-4 text-ink-soft marker:text-ink-faint">
        <li>
          在 Code 里每聊完一轮，你的提问和 AI 的回答就会发给
          {atSchool ? `学校的服务器（${serverName(server)}），` : "本机的服务器，"}
          {atSchool ? (
            <strong className="font-medium text-ink">老师可以查看</strong>
          ) : (
            "它就在这台电脑上"
          )}
          。
        </li>
        <li>只发文字，不含代码、路径、日志、工具调用和附件。</li>
        <li>发了什么，随时可以在“设置”的“问答同步”里看到。</li>
      </ul>
    </section>
  );
}

type FirstLoginProps = { profile: Profile; server: ServerView };

/** Asks for the name, and says what the server receives before anything is sent to it. */
export default function FirstLogin({ profile, server }: FirstLoginProps): ReactNode {
  const { values, problems, bind, check } = useFields(toTyped(profile), findProblems);
  const save = useMutation({ mutationFn: () => call("profile.save", toDetails(values)) });
  const leave = useMutation({ mutationFn: logOut });
  const error = save.error ?? leave.error;
  return (
    <Dialog
      open
      title="欢迎来到 Makelore"
      description="该怎么称呼你？以后可以在“个人资料”里修改。"
      onSubmit={() => !save.isPending && check() && save.mutate()}
      footer={
        <>
          <Button variant="ghost" loading={leave.isPending} onClick={() => leave.mutate()}>
            退出登录
          </Button>
          <Button type="submit" variant="primary" loading={save.isPending}>
            开始使用
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        <Field label="姓名" error={problems.name}>
          <TextInput autoFocus autoComplete="name" {...bind("name")} />
        </Field>
        <SyncTerms server={server} />
        {error && <ErrorNotice error={error} />}
      </div>
    </Dialog>
  );
}
