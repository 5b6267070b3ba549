import { clsx } from "clsx";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { Button, Section } from "../../design";
import { TenantDialog } from "../settings/TenantDialogs";
import { useSchool } from "../shell/school";
import { HOW_TO_LOG_IN, ServerAddress } from "./ServerAddress";

type StepProps = {
  number: number;
  title: string;
  text: string;
  done?: boolean;
  action?: ReactNode;
  children?: ReactNode;
};

function Step({ number, title, text, done, action, children }: StepProps): ReactNode {
  return (
    <li className="flex items-start gap-4 px-5 py-4">
      <span
        className={clsx(
          "grid size-6 shrink-0 place-items-center rounded-full font-medium text-xs",
          done ? "bg-success-soft text-success" : "bg-brand-soft text-brand",
        )}
      >
        {done ? <Check role="img" aria-label="已完成" className="stroke-3" /> : number}
      </span>
      <div className="min-w-0 flex-1">
        <h3 className={clsx("font-medium", done && "text-ink-muted")}>{title}</h3>
        <p className="text-ink-muted text-sm">{text}</p>
        {children && <div className="mt-3">{children}</div>}
      </div>
      {!done && <div className="self-center">{action}</div>}
    </li>
  );
}

/** From an empty server to a class that is logging in. */
export function FirstSteps({
  hasModel,
  hasStudents,
}: {
  hasModel: boolean;
  hasStudents: boolean;
}): ReactNode {
  const { tenant, classes } = useSchool();
  const [, navigate] = useLocation();
  const [capping, setCapping] = useState(false);
  const hasCap =
    tenant.allowanceEach !== null ||
    classes.some((each) => (each.allowanceEach ?? each.allowance) !== null);
  const emphasis = (isNext: boolean) => (isNext ? "primary" : "secondary");
  return (
    <Section title="开始上课">
      <ol className="divide-y rounded-xl border">
        <Step
          number={1}
          title="添加模型密钥"
          text="只需添加一次，全校都能用，学生看不到密钥。"
          done={hasModel}
          action={
            <Button variant="primary" onClick={() => navigate("/services")}>
              添加密钥
            </Button>
          }
        />
        <Step
          number={2}
          title="导入学生名单"
          text="用现成的表格就行。导入后会得到每个人的初始密码。"
          done={hasStudents}
          action={
            <Button variant={emphasis(hasModel)} onClick={() => navigate("/roster")}>
              导入名单
            </Button>
          }
        />
        <Step
          number={3}
          title="设置额度"
          text="限制每名学生能用多少设计点，费用就不会失控。不设置就是不限。"
          done={hasCap}
          action={
            <Button variant={emphasis(hasModel && hasStudents)} onClick={() => setCapping(true)}>
              设置额度
            </Button>
          }
        />
        <Step
          number={4}
          title="把地址告诉学生"
          text={`${HOW_TO_LOG_IN}机房的电脑可以预设好。`}
          action={<Button onClick={() => navigate("/clients")}>机房预设</Button>}
        >
          <ServerAddress />
        </Step>
      </ol>
      {capping && <TenantDialog tenant={tenant} onClose={() => setCapping(false)} />}
    </Section>
  );
}
