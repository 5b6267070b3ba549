import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import {
  Button,
  Dialog,
  ErrorNotice,
  Field,
  focusInvalid,
  Notice,
  Segmented,
  TextArea,
  toast,
  useFields,
} from "../../design";
import { toHostError } from "../../errors";
import { newId } from "../../services";
import { museumApi } from "../client";
import type { ExhibitRecord, Medium } from "../contract";
import { PictureField } from "../parts/PictureField";
import { usePicture } from "../parts/Thumbnail";
import { apply } from "./changes";
import { differs, draftProblems, FIELDS, lacking, RIGHTS, wordsOf } from "./fields";
import { pictureOf } from "./pictures";
import { WordField } from "./WordField";

const MEDIA = [
  { value: "image", label: "图片" },
  { value: "video", label: "视频" },
] as const;

const FACETS = ["scene", "style", "subject"] as const;

const CHANGED_MEANWHILE =
  "这一条刚刚有了别的改动。你改过的地方还在，其余已换成最新的内容。请看一遍，再保存。";

export type Editing = {
  /** Null adds one. */
  record: ExhibitRecord | null;
  /** Who made the work that it has just been promoted from. */
  maker?: string;
};

export function ExhibitDialog({
  record,
  maker,
  onClose,
}: Editing & { onClose: () => void }): ReactNode {
  const queries = useQueryClient();
  const [id] = useState(() => record?.id ?? newId());
  const [base, setBase] = useState(record);
  const [chosenMedium, setMedium] = useState<Medium>();
  const [picture, setPicture] = useState<File | null>();
  const [publishing, setPublishing] = useState(false);
  const { values, problems, bind, check } = useFields(wordsOf(base), draftProblems);
  const stored = usePicture(base && pictureOf(base));
  // Offering the words in use keeps the museum's filters few.
  const recent = useQuery({
    queryKey: ["recent exhibits"],
    queryFn: () => museumApi.exhibits({ query: "", status: "published" }, null),
  });

  const fields = { ...wordsOf(values), medium: chosenMedium ?? base?.medium ?? "image" };
  const hasPicture = picture === undefined ? Boolean(base?.hasPicture) : picture !== null;
  const missing = lacking(values, hasPicture);
  const takesDown =
    base?.status === "published" && (picture !== undefined || differs(fields, base));

  const save = useMutation({
    async mutationFn(publish: boolean) {
      try {
        return await apply(museumApi, { id, base, fields, picture, publish }, setBase);
      } catch (thrown) {
        // The steps before this one went through.
        void queries.invalidateQueries({ queryKey: ["exhibits"] });
        const error = toHostError(thrown);
        if (error.code !== "conflict") throw error;
        setBase(await museumApi.exhibit(id));
        throw { ...error, message: CHANGED_MEANWHILE };
      }
    },
    onSuccess({ title, status }) {
      toast.success(status === "published" ? `已发布“${title}”` : `已保存“${title}”，还没有发布`);
      onClose();
    },
  });

  function submit(publish: boolean): void {
    if (save.isPending) return;
    if (publish && missing.length > 0) focusInvalid(() => setPublishing(true));
    if (check() && !(publish && missing.length > 0)) save.mutate(publish);
  }

  return (
    <Dialog
      open
      size="lg"
      title={record ? "编辑提示词" : "添加提示词"}
      onOpenChange={() => !save.isPending && onClose()}
      onSubmit={() => submit(false)}
      footer={
        <>
          <p className="flex-1 text-ink-muted text-sm">
            {takesDown && "只保存的话，它会回到待审核，学生暂时看不到。"}
          </p>
          <Button disabled={save.isPending} variant="ghost" onClick={onClose}>
            取消
          </Button>
          <Button type="submit" loading={save.isPending && !save.variables}>
            保存
          </Button>
          <Button
            variant="primary"
            loading={save.isPending && save.variables}
            onClick={() => submit(true)}
          >
            保存并发布
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {save.error && (
          <div ref={reveal}>
            <ErrorNotice error={save.error} />
          </div>
        )}
        {maker && (
          <Notice>
            这是{maker}的作品，已经放进待审核。发布前请先征得本人同意，再填好许可证和素材授权。
          </Notice>
        )}
        <div className="flex gap-5">
          <div className="flex min-w-0 flex-1 flex-col gap-4">
            <div className="grid grid-cols-[1fr_auto] items-start gap-3">
              <WordField name="title" error={problems.title} {...bind("title")} />
              <div className="flex flex-col gap-2 font-medium text-sm">
                媒介
                <Segmented
                  label="媒介"
                  options={MEDIA}
                  value={fields.medium}
                  onValueChange={setMedium}
                />
              </div>
            </div>
            <Field label={FIELDS.prompt.label} error={problems.prompt}>
              <TextArea
                minRows={3}
                maxRows={8}
                placeholder={FIELDS.prompt.example}
                {...bind("prompt")}
              />
            </Field>
            <div className="grid grid-cols-3 gap-3">
              {FACETS.map((name) => (
                <WordField
                  key={name}
                  name={name}
                  suggestions={[...new Set(recent.data?.items.flatMap((item) => item[name] || []))]}
                  error={problems[name]}
                  {...bind(name)}
                />
              ))}
            </div>
          </div>
          <PictureField
            label="示例图片"
            without="没有图片，就显示为文字卡片。"
            hasPicture={hasPicture}
            picture={picture === undefined ? stored.blob : (picture ?? undefined)}
            onChange={setPicture}
          />
        </div>
        <div className="grid grid-cols-2 gap-x-3 gap-y-4 border-t pt-4">
          {RIGHTS.filter((name) => hasPicture || name !== "pictureRights" || values[name]).map(
            (name) => (
              <WordField
                key={name}
                name={name}
                error={
                  publishing && missing.includes(name) ? "填好这一项才能发布。" : problems[name]
                }
                {...bind(name)}
              />
            ),
          )}
        </div>
      </div>
    </Dialog>
  );
}

/** The form may have been scrolled. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
