import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Eye, EyeOff, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Checkbox, formatWhen, MenuItem, MenuSeparator, toast } from "../../design";
import { museumApi } from "../client";
import type { ExhibitRecord } from "../contract";
import { Lines } from "../parts/Lines";
import { Cell, RowButton, RowMenu } from "../parts/Table";
import { Thumbnail } from "../parts/Thumbnail";
import { MEDIUM_ICONS, pictureOf } from "./pictures";

export const STATUSES = {
  draft: { label: "待审核", tone: "brand" },
  published: { label: "已发布", tone: "success" },
  withdrawn: { label: "已撤下", tone: "plain" },
} as const;

type ExhibitRowProps = {
  record: ExhibitRecord;
  selected: boolean;
  onSelect: (selected: boolean) => void;
  onEdit: () => void;
  onDelete: () => void;
};

export function ExhibitRow({
  record,
  selected,
  onSelect,
  onEdit,
  onDelete,
}: ExhibitRowProps): ReactNode {
  const { title, prompt, medium, status, missing, addedBy, reviewedBy, updatedAt } = record;
  const queries = useQueryClient();
  const review = useMutation({
    mutationFn: (publish: boolean) => museumApi.review(record, publish),
    onSuccess: (_, publish) => toast.success(`已${publish ? "发布" : "撤下"}“${title}”`),
    onError(error) {
      toast.error(error);
      // Someone else may have changed it.
      void queries.invalidateQueries({ queryKey: ["exhibits"] });
    },
  });
  const facets = [record.scene, record.style, record.subject].filter(Boolean).join(" · ");
  return (
    <tr className={selected ? "bg-brand-soft" : "hover:bg-surface"}>
      <Cell className="pr-0">
        <Checkbox checked={selected} onCheckedChange={onSelect} className="py-3">
          <span className="sr-only">选择{title}</span>
        </Checkbox>
      </Cell>
      <Cell>
        <div className="flex items-center gap-3 py-0.5">
          <Thumbnail
            picture={pictureOf(record)}
            icon={MEDIUM_ICONS[medium]}
            className="size-10 rounded-lg"
          />
          <Lines note={prompt}>
            <RowButton onClick={onEdit}>{title}</RowButton>
          </Lines>
        </div>
      </Cell>
      <Cell soft>
        <Lines note={medium === "video" ? "视频" : "图片"}>{facets || "未分类"}</Lines>
      </Cell>
      <Cell soft>
        <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
        {missing.length > 0 ? (
          <p className="whitespace-normal text-warning text-xs">还缺{missing.join("、")}</p>
        ) : (
          <p className="truncate text-ink-muted text-xs">
            {status === "draft" ? "可以发布" : reviewedBy && `${reviewedBy} 审核`}
          </p>
        )}
      </Cell>
      <Cell soft>
        <Lines note={`${addedBy} 添加`}>{formatWhen(updatedAt * 1000)}</Lines>
      </Cell>
      <RowMenu name={title}>
        <MenuItem icon={Pencil} onClick={onEdit}>
          编辑
        </MenuItem>
        {status === "published" ? (
          <MenuItem icon={EyeOff} onClick={() => review.mutate(false)}>
            撤下
          </MenuItem>
        ) : (
          <MenuItem icon={Eye} onClick={() => review.mutate(true)}>
            发布
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onClick={onDelete}>
          删除
        </MenuItem>
      </RowMenu>
    </tr>
  );
}
