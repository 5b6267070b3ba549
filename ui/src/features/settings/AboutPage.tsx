import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import {
  Badge,
  Button,
  CopyButton,
  ErrorNotice,
  Loaded,
  Logo,
  Row,
  Rows,
  Section,
  toast,
} from "../../design";
import { type AppInfo, call, download, saveFile, useStream } from "../../host";
import { useAppInfo } from "../shell";
import { UpdatePanel } from "../update";
import { Disclosure } from "./Disclosure";
import { datedName } from "./datedName";
import { Streamed } from "./Streamed";

function Versions({ version, system, packaged }: AppInfo): ReactNode {
  return (
    <Rows>
      <li className="flex items-center gap-3 p-4">
        <Logo className="size-10" />
        <div className="flex-1">
          <p className="font-semibold text-lg">Makelore</p>
          <p className="text-ink-muted text-sm">一念成光，万物可创。</p>
        </div>
        <CopyButton text={`Makelore ${version}，${system}`} label="复制版本信息" />
      </li>
      <Row label="版本">
        {!packaged && <Badge>开发版</Badge>}
        {version}
      </Row>
      <Row label="系统">{system}</Row>
      <Row label="开源许可">
        Apache-2.0
        {packaged && (
          <Button size="sm" onClick={() => call("app.openLicenses", null).catch(toast.error)}>
            查看第三方许可
          </Button>
        )}
      </Row>
    </Rows>
  );
}

function Updates(): ReactNode {
  const stream = useStream("updates.watch", null);
  return (
    <Section title="版本更新">
      <Streamed stream={stream}>{(view) => <UpdatePanel {...view} />}</Streamed>
    </Section>
  );
}

function Diagnostics(): ReactNode {
  const saving = useMutation({
    mutationFn: async () =>
      saveFile(datedName("诊断"), new Blob([await download("app.diagnostics", null)])),
    onSuccess: (saved) => saved && toast.success("诊断包已导出。"),
  });
  return (
    <Section
      title="诊断包"
      description="遇到问题时，把它交给老师或开发者。它只保存在你选的位置，不会自动发送。"
      action={
        <Button icon={Download} loading={saving.isPending} onClick={() => saving.mutate()}>
          导出诊断包
        </Button>
      }
    >
      {saving.error && <ErrorNotice error={saving.error} />}
      <Disclosure
        holds={{
          title: "包含",
          items: [
            "日志，其中可能有文件路径和服务器地址",
            "软件和系统的版本",
            "运行状态，以及代理等设置",
          ],
        }}
        omits={{ title: "不包含", items: ["密码、API 密钥和登录凭据", "对话记录", "项目里的文件"] }}
      />
    </Section>
  );
}

export function AboutPage(): ReactNode {
  return (
    <>
      <Loaded query={useAppInfo()}>{(info) => <Versions {...info} />}</Loaded>
      <Updates />
      <Diagnostics />
    </>
  );
}
