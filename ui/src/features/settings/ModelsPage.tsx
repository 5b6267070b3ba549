import type { ReactNode } from "react";
import { Notice, Section } from "../../design";
import { useUser } from "../account";
import { ModelAccountsSection, VaultNotice } from "../models";
import { ServerServices } from "../services";

function PersonalModels(): ReactNode {
  if (useUser()?.modules.code) return <ModelAccountsSection />;
  return (
    <Section title="模型账号">
      <Notice>
        模型账号供 Makelore Code
        使用，而管理员为你关闭了这个模块。已经添加的账号都还在，重新开放后就能继续使用；如有需要，请联系老师或管理员。
      </Notice>
    </Section>
  );
}

/** A `Section` for each source of models and services, which decides for itself who may see it. */
export function ModelsPage(): ReactNode {
  return (
    <>
      <VaultNotice />
      <ServerServices />
      <PersonalModels />
    </>
  );
}
