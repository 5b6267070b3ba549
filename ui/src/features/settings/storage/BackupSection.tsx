import { type ReactNode, useState } from "react";
import { Button, Notice, Row, Rows, Section } from "../../../design";
import { useSignedIn } from "../../account";
import { RestartButton } from "../RestartButton";
import { BackupDialog } from "./BackupDialog";
import { RestoreDialog } from "./RestoreDialog";

export function BackupSection(): ReactNode {
  const session = useSignedIn();
  const [dialog, setDialog] = useState<"backup" | "restore" | null>(null);
  const [restored, setRestored] = useState(false);
  const scope =
    session?.server.address === null && session.user.permissions.includes("server.manage")
      ? "把本机的所有账号和设置存成一个文件。学校的账号要各自备份。"
      : "把你的模型账号、项目列表和草稿存成一个文件。";

  return (
    <Section title="备份与恢复" description="换电脑或重装系统之前，先备份一次。">
      <Rows>
        <Row label="备份" description={session ? scope : "登录后才能备份。"}>
          <Button size="sm" disabled={!session} onClick={() => setDialog("backup")}>
            创建备份
          </Button>
        </Row>
        <Row label="恢复" description="用备份替换现在的数据。被替换的数据会另外留一份，不会删除。">
          <Button size="sm" onClick={() => setDialog("restore")}>
            从备份恢复
          </Button>
        </Row>
      </Rows>
      {restored && dialog === null && (
        <Notice tone="warning" action={<RestartButton size="sm" />}>
          恢复的数据要重启 Makelore 后才会生效。在那之前做的修改，会随旧数据一起被换下。
        </Notice>
      )}
      {dialog === "backup" && <BackupDialog scope={scope} onClosed={() => setDialog(null)} />}
      {dialog === "restore" && (
        <RestoreDialog
          onClosed={(done) => {
            setDialog(null);
            if (done) setRestored(true);
          }}
        />
      )}
    </Section>
  );
}
