import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog, IconButton, Notice } from "../design";
import type { Services, Vendor } from "../host/bindings";
import { listAbilities } from "./names";
import { ProviderIcon } from "./ProviderIcon";
import type { Manager } from "./useServices";
import { VendorDialog } from "./VendorDialog";

type VendorRowProps = { manager: Manager; services: Services; vendor: Vendor };

function describeRemoval({ slots }: Services, { id }: Vendor): string {
  const stranded = slots
    .filter(
      ({ models }) => models.length > 0 && models.every(({ picked }) => picked.vendorId === id),
    )
    .map(({ status }) => status.ability);
  const loss = "它的密钥和选用的模型都会删除，用量记录会保留。";
  return stranded.length > 0 ? `${loss}之后所有人都不能再使用${listAbilities(stranded)}。` : loss;
}

/** What is wrong with the vendor itself, which shows as the same problem in all of its models. */
function problemOf({ slots }: Services, { id, key }: Vendor): string | null {
  if (key === "lost") return "保存的密钥已无法读取，重新输入后才能使用。";
  const own = slots.flatMap(({ models }) => models).filter(({ picked }) => picked.vendorId === id);
  const problem = own[0]?.problem ?? null;
  return own.length > 1 && own.every((model) => model.problem === problem) ? problem : null;
}

export function VendorRow({ manager, services, vendor }: VendorRowProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const [removing, setRemoving] = useState(false);
  const problem = problemOf(services, vendor);
  const edit = () => setEditing(true);
  return (
    <li aria-label={vendor.name} className="flex flex-col gap-3 px-4 py-3">
      <div className="flex items-center gap-3">
        <ProviderIcon provider={vendor.provider} large />
        <div className="min-w-0 flex-1">
          <h3 className="truncate font-medium">{vendor.name}</h3>
          <p className="truncate text-ink-muted text-xs">{vendor.baseUrl}</p>
        </div>
        <div className="flex gap-1">
          <IconButton icon={Pencil} label="编辑" onClick={edit} />
          <IconButton icon={Trash2} label="移除" onClick={() => setRemoving(true)} />
        </div>
      </div>
      {problem && (
        <Notice
          tone="warning"
          action={
            <Button size="sm" onClick={edit}>
              更换密钥
            </Button>
          }
        >
          {problem}
        </Notice>
      )}
      {editing && (
        <VendorDialog
          manager={manager}
          presets={services.presets}
          vendor={vendor}
          onClose={() => setEditing(false)}
        />
      )}
      <ConfirmDialog
        open={removing}
        onOpenChange={setRemoving}
        danger
        title={`移除“${vendor.name}”？`}
        description={describeRemoval(services, vendor)}
        confirmLabel="移除"
        onConfirm={() => manager.api.removeVendor(vendor.id).then(manager.show)}
      />
    </li>
  );
}
