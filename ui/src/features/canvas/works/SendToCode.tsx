import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import {
  Button,
  DialogBody,
  DialogFrame,
  ErrorNotice,
  Field,
  LoadFailed,
  Loading,
  Notice,
  Select,
} from "../../../design";
import { type ProjectSummary, upload, useStream } from "../../../host";
import { useUser } from "../../account";
import { isClosed, modulePath } from "../../shell";
import { fileNameOf } from "./assets";
import { originalOf } from "./content";
import { SaveButton, type Work } from "./saving";

type SendProps = Work & { onClose: () => void };

function OpenCode({ at = "", children }: { at?: string; children: ReactNode }): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Button variant="primary" onClick={() => navigate(`~${modulePath("code")}${at}`)}>
      {children}
    </Button>
  );
}

type ChooserProps = SendProps & { projects: ProjectSummary[]; newest: ProjectSummary };

function Chooser({ projects, newest, workspaceId, asset, onClose }: ChooserProps): ReactNode {
  const queries = useQueryClient();
  const [chosenId, setChosenId] = useState<string>();
  const project = projects.find(({ id }) => id === chosenId) ?? newest;
  const send = useMutation({
    async mutationFn(to: ProjectSummary) {
      const content = await originalOf(queries, workspaceId, asset);
      const target = { projectId: to.id, folder: null, name: fileNameOf(asset) };
      return upload("files.import", target, content);
    },
  });

  if (send.isSuccess) {
    const footer = (
      <>
        <Button key="done" autoFocus onClick={onClose}>
          完成
        </Button>
        <OpenCode at={`/projects/${send.variables.id}`}>打开项目</OpenCode>
      </>
    );
    return (
      <DialogBody footer={footer}>
        <Notice tone="success">
          已放进“{send.variables.name}”：<span className="font-medium">{send.data}</span>
        </Notice>
        <p className="mt-3 text-ink-muted text-sm">
          在 Code 的对话里输入 @ 选中它，智能体就能把它用在作品里。
        </p>
      </DialogBody>
    );
  }

  return (
    <DialogBody
      onSubmit={() => !send.isPending && send.mutate(project)}
      footer={
        <>
          <Button onClick={onClose}>取消</Button>
          <Button type="submit" variant="primary" loading={send.isPending}>
            发送
          </Button>
        </>
      }
    >
      <Field label="项目" hint="会复制一份到项目的 assets 文件夹，不会覆盖已有的文件。">
        <Select
          options={projects.map(({ id, name, path }) => ({
            value: id,
            label: name,
            description: path,
          }))}
          value={project.id}
          onValueChange={setChosenId}
        />
      </Field>
      {send.error && <ErrorNotice error={send.error} className="mt-4" />}
    </DialogBody>
  );
}

function Body({ onClose, ...work }: SendProps): ReactNode {
  const closed = isClosed("code", useUser());
  const list = useStream("projects.list", null, closed ? null : "");

  if (closed) {
    return (
      <DialogBody footer={<SaveButton {...work} variant="primary" />}>
        管理员已关闭 Makelore Code。可以先把作品保存到电脑，或者请管理员开通。
      </DialogBody>
    );
  }
  if (list.error)
    return <LoadFailed error={list.error} onRetry={list.retry} className="mx-6 mb-6" />;
  if (!list.data) return <Loading />;

  const projects = list.data.filter(({ missing }) => !missing);
  const [newest] = projects;
  if (newest) return <Chooser {...work} projects={projects} newest={newest} onClose={onClose} />;
  const footer = (
    <>
      <SaveButton {...work} />
      <OpenCode>去 Code 新建项目</OpenCode>
    </>
  );
  return (
    <DialogBody footer={footer}>
      这台电脑上还没有可用的 Code 项目。先去新建一个，再回来发送，作品会一直留在这里。
    </DialogBody>
  );
}

/** Copies a work into the assets of a project that the user chooses. */
export function SendToCode(props: SendProps): ReactNode {
  return (
    <DialogFrame
      open
      onOpenChange={props.onClose}
      title="发送到 Code 项目"
      description={fileNameOf(props.asset)}
      holdsForm={false}
    >
      <Body {...props} />
    </DialogFrame>
  );
}
