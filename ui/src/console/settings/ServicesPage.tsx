import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, Notice, Page } from "../../design";
import { ServicesPanel } from "../../services";
import { servicesApi } from "../client";
import { useSchool } from "../shell/school";

export function ServicesPage(): ReactNode {
  const { tenant } = useSchool();
  const [, navigate] = useLocation();
  const nextStep = tenant.people === 1 && (
    <Notice
      tone="success"
      action={
        <Button size="sm" variant="primary" onClick={() => navigate("/roster")}>
          下一步：导入名单
        </Button>
      }
    >
      模型可以用了。
    </Notice>
  );
  return (
    <Page wide title="模型与服务" description="在这里添加的模型，全校师生登录后就能使用。">
      <ServicesPanel api={servicesApi} nextStep={nextStep} />
    </Page>
  );
}
