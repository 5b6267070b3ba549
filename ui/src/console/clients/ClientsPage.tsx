import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Loaded, Page, Section } from "../../design";
import { pluginsApi } from "../client";
import { useSchool } from "../shell/school";
import { PresetForm } from "./PresetForm";
import { UpdatesSection } from "./UpdatesSection";

export function ClientsPage(): ReactNode {
  const runsServer = useSchool().me.permissions.includes("server.manage");
  const shelf = useQuery({ queryKey: ["plugins"], queryFn: pluginsApi.shelf });
  return (
    <Page wide title="客户端" description="在机房的电脑上安装和更新 Makelore。">
      <Section
        title="机房预设"
        description="带上预设文件安装，学生打开 Makelore 就连着这台服务器，不用自己填地址。"
      >
        <Loaded query={shelf}>{({ publicKey }) => <PresetForm serverKey={publicKey} />}</Loaded>
      </Section>
      {runsServer ? (
        <UpdatesSection />
      ) : (
        <Section title="版本更新" description="新版本由这台服务器的管理员统一发布。" />
      )}
    </Page>
  );
}
