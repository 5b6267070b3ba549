import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, Page } from "../../design";
import { ServicesPanel } from "../../services";
import { servicesApi } from "../client";
import { useSchool } from "../shell/school";

export function ServicesPage(): ReactNode {
  const { tenant } = useSchool();
  const [, navigate] = useLocation();
  return (
    <Page
      wide
      title="模型与服务"
      description="在这里添加的模型，全校师生登录后就能使用。"
      action={
        tenant.people === 1 && <Button onClick={() => navigate("/roster")}>下一步：导入名单</Button>
      }
    >
      <ServicesPanel api={servicesApi} />
    </Page>
  );
}
