import type { ReactNode } from "react";
import { Page } from "../../design";
import { ServicesPanel } from "../../services";
import { servicesApi } from "../client";

export function ServicesPage(): ReactNode {
  return (
    <Page
      wide
      title="模型与服务"
      description="密钥加密保存在服务器上。师生登录后就能使用，但看不到密钥。"
    >
      <ServicesPanel api={servicesApi} />
    </Page>
  );
}
