import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Field, Form, Notice, type Problems, TextInput, useFields } from "../../design";
import { downloadInBrowser } from "../../download";
import { serverRoot } from "../client";
import { isLocalOnly, typedAddress } from "../overview/address";
import { isFullPath, PRESET_NAME, parseAddress, presetText, tidyFolder } from "./preset";

type Values = { server: string; projects: string };

function findProblems({ server, projects }: Values): Problems<Values> {
  const folder = tidyFolder(projects);
  return {
    server: parseAddress(server) ? undefined : "请填写服务器地址，如 http://192.168.1.10:8600。",
    projects: !folder || isFullPath(folder) ? undefined : "请写完整的路径，如 D:\\作品 或 ~/作品。",
  };
}

function Literal({ children }: { children: string }): ReactNode {
  return <code className="select-all font-mono text-ink text-xs">{children}</code>;
}

function Directions(): ReactNode {
  return (
    <div className="flex flex-col gap-3 bg-surface p-4 text-sm">
      <h3 className="font-medium">
        把 <Literal>{PRESET_NAME}</Literal> 放在哪里
      </h3>
      <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-2 text-ink-soft">
        <dt>Windows</dt>
        <dd>和安装程序放在一起，安装时会复制过去；已经装好的，放在 Makelore 程序旁边。</dd>
        <dt>Linux</dt>
        <dd>
          <Literal>/etc/makelore/</Literal>
        </dd>
        <dt>macOS</dt>
        <dd>
          <Literal>/Library/Application Support/Makelore/</Literal>
        </dd>
      </dl>
      <p className="text-ink-soft">
        在 Windows 上批量安装，可以运行 <Literal>Makelore_x.y.z_x64-setup.exe /S</Literal>
        ，不会弹出窗口。x.y.z 是版本号。
      </p>
    </div>
  );
}

export function PresetForm({ serverKey }: { serverKey: string }): ReactNode {
  const initial = { server: typedAddress(serverRoot), projects: "" };
  const { values, problems, bind, check } = useFields(initial, findProblems);
  const address = parseAddress(values.server);

  function download(): void {
    if (!check() || !address) return;
    const preset = {
      server: typedAddress(address),
      serverKey,
      projects: tidyFolder(values.projects),
    };
    downloadInBrowser(PRESET_NAME, new Blob([presetText(preset)]));
  }

  return (
    <div className="grid grid-cols-2 divide-x overflow-hidden rounded-xl border">
      <Form className="p-4" onSubmit={download}>
        <Field label="服务器地址" error={problems.server}>
          <TextInput spellCheck={false} {...bind("server")} />
        </Field>
        {address && isLocalOnly(address) && (
          <Notice tone="warning">
            这个地址只在这台电脑上有效，学生连不上。请改成服务器在学校网络里的地址。
          </Notice>
        )}
        <Field
          label="项目文件夹（可不填）"
          hint="电脑重启会还原的话，选一个不还原的盘。可以用 %USERNAME% 这样的变量。"
          error={problems.projects}
        >
          <TextInput spellCheck={false} placeholder="如 D:\作品" {...bind("projects")} />
        </Field>
        <Button type="submit" variant="primary" icon={Download} className="self-start">
          下载预设文件
        </Button>
      </Form>
      <Directions />
    </div>
  );
}
