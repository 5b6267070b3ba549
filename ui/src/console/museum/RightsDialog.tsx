import { type ReactNode, useState } from "react";
import { Checkbox, FormDialog, useFields } from "../../design";
import { museumApi } from "../client";
import type { ExhibitRecord } from "../contract";
import { apply } from "./changes";
import { filled, lacking, RIGHTS, tooLong } from "./fields";
import type { Batch } from "./useBatch";
import { WordField } from "./WordField";

type RightsDialogProps = {
  records: ExhibitRecord[];
  onSubmit: (batch: Batch) => void;
  onClose: () => void;
};

/** Fills in the same rights for many, as an import often needs. */
export function RightsDialog({ records, onSubmit, onClose }: RightsDialogProps): ReactNode {
  const [publish, setPublish] = useState(false);
  const gaps = RIGHTS.map((name) => ({
    name,
    count: records.filter((record) => lacking(record, record.hasPicture).includes(name)).length,
  })).filter(({ count }) => count > 0);
  const { values, problems, bind, check } = useFields(
    { author: "", source: "", licence: "", pictureRights: "" },
    (typed) => {
      const empty = gaps.filter(({ name }) => !typed[name].trim());
      const needed = publish || empty.length === gaps.length ? empty : [];
      const asked = needed.map(({ name }) => [name, "请填写这一项。"]);
      return { ...tooLong(typed), ...Object.fromEntries(asked) };
    },
  );

  function submit(): void {
    if (!check()) return;
    onClose();
    onSubmit({
      verb: publish ? "发布" : "填写",
      records: publish ? records : records.filter(({ missing }) => missing.length > 0),
      act: (base) => apply(museumApi, { id: base.id, base, fields: filled(base, values), publish }),
    });
  }

  return (
    <FormDialog
      title="补全授权信息"
      description="只补上空着的地方，已经填过的不会改动。"
      submitLabel={publish ? "保存并发布" : "保存"}
      request={{ isPending: false, error: null }}
      onSubmit={submit}
      onClose={onClose}
    >
      {gaps.map(({ name, count }) => (
        <WordField
          key={name}
          name={name}
          hint={`${count} 条缺这一项。`}
          error={problems[name]}
          {...bind(name)}
        />
      ))}
      <Checkbox checked={publish} onCheckedChange={setPublish}>
        内容我已看过，填好就发布这 {records.length} 条
      </Checkbox>
    </FormDialog>
  );
}
