import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, Field, FormDialog, Notice, Select } from "../../../../design";
import { call } from "../../../../host";
import { AddModelAccountDialog } from "../../../models";
import type { Offer } from "../../models/choice";
import { useOffers } from "../../models/offers";
import { useMemory } from "../context";
import { suggestModel } from "./model";

export function ScanDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { projectId, state } = useMemory();
  const offers = useOffers() ?? [];
  const [chosen, setChosen] = useState<string>();
  const [adding, setAdding] = useState(false);
  const offer =
    offers.find(({ key }) => key === chosen) ?? suggestModel(offers, state.explorationModel);
  const start = useMutation({
    mutationFn: ({ account, model }: Offer) =>
      call("memory.scan", { projectId, accountId: account.id, modelId: model.settings.id }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="扫描项目"
      description="让模型读一遍项目，提出值得记住的内容。它只读不改，每条建议都由你决定是否采纳。"
      submitLabel="开始扫描"
      request={start}
      onSubmit={() => (offer ? start.mutate(offer) : setAdding(true))}
      onClose={onClose}
    >
      {offer ? (
        <>
          <Field label="模型" hint="这件事不难，选便宜、快速的模型就够了。">
            <Select
              options={offers.map(({ key, account, model }) => ({
                value: key,
                label: model.settings.id,
                description: account.name,
              }))}
              value={offer.key}
              onValueChange={setChosen}
            />
          </Field>
          <Notice>
            扫描会调用这个模型，把读到的文件发给它，和对话一样消耗额度。可以随时停止。
          </Notice>
        </>
      ) : (
        <Notice
          action={
            <Button size="sm" onClick={() => setAdding(true)}>
              添加模型账号
            </Button>
          }
        >
          扫描需要调用模型，现在还没有可用的。
        </Notice>
      )}
      <AddModelAccountDialog open={adding} onOpenChange={setAdding} />
    </FormDialog>
  );
}
