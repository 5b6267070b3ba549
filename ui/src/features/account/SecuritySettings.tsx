import { type ReactNode, useState } from "react";
import { Button, Row, Rows } from "../../design";
import type { User } from "../../host";
import { ChangePassword } from "./ChangePassword";
import { InsecureNotice } from "./InsecureNotice";
import { RenewRecoveryCode } from "./RenewRecoveryCode";
import { serverName } from "./server";
import { useSignedIn } from "./session";

function roleOf({ permissions }: User, atSchool: boolean): string {
  if (permissions.includes("server.manage")) return "管理员";
  if (permissions.includes("class.manage")) return "老师";
  return atSchool ? "学生" : "普通用户";
}

/** Whose account this is and where, and the ways to protect it. */
export function SecuritySettings(): ReactNode {
  const session = useSignedIn();
  const [doing, setDoing] = useState<"password" | "recovery" | null>(null);
  if (!session) return null;
  const { user, server } = session;
  const recoverable = server.address === null && user.permissions.includes("server.manage");
  const close = () => setDoing(null);

  return (
    <div className="flex flex-col gap-6">
      <Rows>
        <Row label="用户名">{user.username}</Row>
        <Row label="身份">{roleOf(user, server.address !== null)}</Row>
        <Row label="服务器" description="要换一个服务器，请先退出登录，再在登录页更换。">
          {serverName(server)}
        </Row>
      </Rows>
      {server.insecure && <InsecureNotice />}
      <Rows>
        <Row label="密码" description="修改后，其他电脑上的登录会失效。">
          <Button onClick={() => setDoing("password")}>修改密码</Button>
        </Row>
        {recoverable && (
          <Row
            label="恢复码"
            description="忘记密码时用它重设。弄丢了或被别人看到了，就换一个新的。"
          >
            <Button onClick={() => setDoing("recovery")}>生成新的恢复码</Button>
          </Row>
        )}
      </Rows>
      {doing === "password" && <ChangePassword onClose={close} />}
      {doing === "recovery" && <RenewRecoveryCode onClose={close} />}
    </div>
  );
}
