import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, FormDialog, focusInvalid, IconButton, Notice } from "../design";
import type { Slot, Vendor } from "../host/bindings";
import { abilityNames } from "./names";
import { PickFields } from "./PickFields";
import { findProblems, type ModelPick, toPick, toPicked } from "./picks";
import type { Manager } from "./useServices";

type SlotDialogProps = {
  manager: Manager;
  slot: Slot;
  /** Those that can serve this ability. */
  vendors: Vendor[];
  onClose: () => void;
};

export function SlotDialog({ manager, slot, vendors, onClose }: SlotDialogProps): ReactNode {
  const { ability } = slot.status;
  const blank = () => toPick({ vendorId: vendors.at(-1)?.id ?? "" });
  const [picks, setPicks] = useState(() =>
    slot.models.length > 0 ? slot.models.map(({ picked }) => toPick(picked)) : [blank()],
  );
  const [checked, setChecked] = useState(false);
  const save = useMutation({
    mutationFn: () => manager.api.setSlot(ability, picks.map(toPicked)),
    onSuccess(services) {
      manager.show(services);
      onClose();
    },
  });
  const without = ({ key }: ModelPick) => picks.filter((other) => other.key !== key);

  function submit(): void {
    const sound = picks.every((pick) => Object.keys(findProblems(pick, picks)).length === 0);
    if (sound) save.mutate();
    else focusInvalid(() => setChecked(true));
  }

  return (
    <FormDialog
      size="md"
      title={`${abilityNames[ability]}模型`}
      description={
        ability === "chat"
          ? "大家可以在这些模型里选择，第一个是默认的。"
          : "实际使用的是排在第一个的模型。"
      }
      submitLabel="保存"
      request={save}
      onSubmit={submit}
      onClose={onClose}
    >
      <ul className="flex flex-col gap-2 empty:hidden">
        {picks.map((pick, index) => (
          <PickFields
            key={pick.key}
            api={manager.api}
            slot={slot}
            vendors={vendors}
            pick={pick}
            problems={checked ? findProblems(pick, picks) : {}}
            onChange={(change) => setPicks(picks.with(index, { ...pick, ...change }))}
          >
            <IconButton
              icon={ArrowUp}
              label="排到第一个"
              disabled={index === 0}
              onClick={() => setPicks([pick, ...without(pick)])}
            />
            <IconButton
              icon={Trash2}
              label="去掉这个模型"
              onClick={() => setPicks(without(pick))}
            />
          </PickFields>
        ))}
      </ul>
      {picks.length === 0 && (
        <Notice tone="warning">保存后，所有人都不能再使用{abilityNames[ability]}。</Notice>
      )}
      <Button icon={Plus} className="self-start" onClick={() => setPicks([...picks, blank()])}>
        添加模型
      </Button>
    </FormDialog>
  );
}
