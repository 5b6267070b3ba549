import { type ReactNode, useState } from "react";
import { Button, Notice, Tabs } from "../../design";
import type { HostError, ServerStatus } from "../../host";
import { RecoverPassword, SchoolAdvice } from "./ForgotPassword";
import { PasswordForm } from "./PasswordForm";
import { SmsForm } from "./SmsForm";
import { usePasswordLogin } from "./usePasswordLogin";
import { useSmsLogin } from "./useSmsLogin";

const ways = [
  { value: "password", label: "账号密码" },
  { value: "sms", label: "短信验证码" },
] as const;

type Way = (typeof ways)[number]["value"];

function NoSms({ local, onLeave }: { local: boolean; onLeave: () => void }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <Notice>
        {local
          ? "本机没有开通短信服务，发不了验证码。如果你的账号是学校给的，请先更换到学校的服务器。"
          : "这个服务器还没有开通短信服务，发不了验证码。需要的话，可以请学校的管理员开通。"}
      </Notice>
      <Button size="lg" onClick={onLeave}>
        改用账号密码
      </Button>
    </div>
  );
}

/** The page already says, above the tabs, why the server is out of reach. */
function unlessShown<Login extends { error: HostError | null }>(
  login: Login,
  { problem }: ServerStatus,
): Login {
  return login.error?.code === problem?.code ? { ...login, error: null } : login;
}

/** Both forms' state is here, so that a look at the other tab loses no text and no countdown. */
export function LoginTabs({ server }: { server: ServerStatus }): ReactNode {
  // Undefined until a tab is picked. After that the focus belongs to the tabs.
  const [way, setWay] = useState<Way>();
  const [forgot, setForgot] = useState(false);
  const password = unlessShown(usePasswordLogin(server), server);
  const sms = unlessShown(useSmsLogin(), server);
  const local = server.address === null;
  const close = () => setForgot(false);

  function switchToSms(): void {
    close();
    setWay("sms");
  }

  function panel(): ReactNode {
    if (way !== "sms") return <PasswordForm server={server} login={password} autoFocus={!way} />;
    // A server that is out of reach has not said whether it can send.
    if (server.sms || server.problem) return <SmsForm login={sms} />;
    return <NoSms local={local} onLeave={() => setWay(undefined)} />;
  }

  return (
    <>
      <Tabs label="登录方式" options={ways} value={way ?? "password"} onValueChange={setWay}>
        {panel()}
      </Tabs>
      {way !== "sms" && (
        <button
          type="button"
          className="link -mb-1 mx-auto text-sm"
          onClick={() => setForgot(true)}
        >
          忘记密码
        </button>
      )}
      {forgot && local && <RecoverPassword onRecovered={password.restart} onClose={close} />}
      {forgot && !local && (
        <SchoolAdvice onUseSms={server.sms ? switchToSms : null} onClose={close} />
      )}
    </>
  );
}
