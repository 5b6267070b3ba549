import { type ReactNode, useState } from "react";
import { Button, LoadFailed, Loading, Rows, Section } from "../design";
import type { Services } from "../host/bindings";
import type { ServicesApi } from "./api";
import { QuickStart } from "./QuickStart";
import { SlotRow } from "./SlotRow";
import { type Manager, useServices } from "./useServices";
import { VendorDialog } from "./VendorDialog";
import { VendorRow } from "./VendorRow";

function Vendors({ manager, services }: { manager: Manager; services: Services }): ReactNode {
  const [adding, setAdding] = useState(false);
  // The server lists first the vendor that fills the most slots.
  const [best] = services.presets;
  return (
    <Section
      title="服务商"
      description="密钥加密保存，填入之后谁也看不到。"
      action={<Button onClick={() => setAdding(true)}>添加服务商</Button>}
    >
      {services.vendors.length === 0 && best ? (
        <QuickStart manager={manager} preset={best} />
      ) : (
        <Rows>
          {services.vendors.map((vendor) => (
            <VendorRow key={vendor.id} manager={manager} services={services} vendor={vendor} />
          ))}
        </Rows>
      )}
      {adding && (
        <VendorDialog
          manager={manager}
          presets={services.presets}
          onClose={() => setAdding(false)}
        />
      )}
    </Section>
  );
}

function chatHasWorked({ slots }: Services): boolean {
  const chat = slots.find(({ status }) => status.ability === "chat");
  return chat?.models.some(({ checkedAt, problem }) => checkedAt !== null && !problem) ?? false;
}

/** Only for someone who arrived with chat not working, and has since seen it answer. */
function OnceChatWorks({
  services,
  children,
}: {
  services: Services;
  children: ReactNode;
}): ReactNode {
  const works = chatHasWorked(services);
  const [workedAtFirst] = useState(works);
  return works && !workedAtFirst && children;
}

type ServicesPanelProps = { api: ServicesApi; nextStep?: ReactNode };

/** An administrator's vendors, and the models picked from them. Goes inside a `Page`. */
export function ServicesPanel({ api, nextStep }: ServicesPanelProps): ReactNode {
  const manager = useServices(api);
  const { data: services, error, refetch } = manager.query;
  if (!services) return error ? <LoadFailed error={error} onRetry={refetch} /> : <Loading />;
  return (
    <>
      <OnceChatWorks services={services}>{nextStep}</OnceChatWorks>
      <Vendors manager={manager} services={services} />
      <Section title="能力与模型" description="测试连接会向服务商发一次很小的请求，不扣设计点。">
        <Rows>
          {services.slots.map((slot) => (
            <SlotRow key={slot.status.ability} manager={manager} services={services} slot={slot} />
          ))}
        </Rows>
      </Section>
    </>
  );
}
