import { useMutation, useQuery } from "@tanstack/react-query";
import { Images } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Dialog, EmptyState, formatWhen, Select, Spinner, toast } from "../../design";
import { api, type Cursor, museumApi } from "../client";
import type { GeneratedWork, Person } from "../contract";
import { Paged } from "../parts/Paged";
import { ClassFilter, ScopeFilter, ShowAll, useScope } from "../parts/scope";
import { Thumbnail } from "../parts/Thumbnail";
import { shownName } from "../people/names";
import type { Editing } from "./ExhibitDialog";
import { MEDIUM_ICONS } from "./pictures";

const EVERYONE = "all";

async function membersOf(departmentId: string, cursor: Cursor = null): Promise<Person[]> {
  const { items, next } = await api.people({ departmentId }, cursor);
  return next ? [...items, ...(await membersOf(departmentId, next))] : items;
}

function MemberFilter({ departmentId }: { departmentId: string }): ReactNode {
  const { person, choose } = useScope();
  const { data = [] } = useQuery({
    queryKey: ["members", departmentId],
    queryFn: () => membersOf(departmentId),
  });
  const members = data.map((member) => ({ id: member.id, name: shownName(member) }));
  return (
    <Select
      aria-label="按学生筛选"
      className="w-36"
      options={[
        { value: EVERYONE, label: "全班" },
        ...members.map(({ id, name }) => ({ value: id, label: name })),
      ]}
      value={person?.id ?? EVERYONE}
      onValueChange={(chosen) => choose({ person: members.find(({ id }) => id === chosen) })}
    />
  );
}

type WorkCardProps = { work: GeneratedWork; busy: boolean; onClick: () => void };

function WorkCard({ work, busy, onClick }: WorkCardProps): ReactNode {
  const { workspaceId, assetId, maker, medium, at } = work;
  const name = work.name.replace(/\.\w+$/, "");
  const picture = { key: [workspaceId, assetId], load: () => museumApi.workThumbnail(work) };
  return (
    <button
      type="button"
      aria-busy={busy}
      className="group flex w-full cursor-pointer flex-col rounded-xl text-left"
      onClick={onClick}
    >
      <Thumbnail
        picture={work.hasThumbnail ? picture : null}
        icon={MEDIUM_ICONS[medium]}
        className="aspect-square w-full rounded-xl text-xl ring-brand ring-offset-2 ring-offset-canvas transition-shadow group-hover:ring-2"
      />
      <span className="mt-2 flex w-full items-center gap-1.5 font-medium text-sm">
        {busy && <Spinner />}
        <span className="truncate">{name}</span>
        {medium === "video" && <Badge>视频</Badge>}
      </span>
      <span className="w-full truncate text-ink-muted text-xs">{maker}</span>
      <span className="text-ink-muted text-xs">{formatWhen(at * 1000)}</span>
    </button>
  );
}

type WorksDialogProps = { onPromoted: (editing: Editing) => void; onClose: () => void };

export function WorksDialog({ onPromoted, onClose }: WorksDialogProps): ReactNode {
  const { scope, departmentId } = useScope();
  const promote = useMutation({ mutationFn: museumApi.promote, onError: toast.error });

  function choose(work: GeneratedWork): void {
    if (promote.isPending) return;
    promote.mutate(work, {
      // One that was promoted before may have been reviewed since.
      onSuccess: (record) =>
        onPromoted({ record, maker: record.status === "draft" ? work.maker : undefined }),
    });
  }

  return (
    <Dialog
      open
      size="lg"
      title="收录作品"
      description="选一件在 AI 绘画里生成的作品，它的图片和设计要求会成为一条待审核的提示词。"
      onOpenChange={onClose}
    >
      <div className="flex min-h-112 flex-col gap-4">
        <div className="flex gap-2">
          {departmentId ? (
            <>
              <ClassFilter />
              <MemberFilter departmentId={departmentId} />
            </>
          ) : (
            <ScopeFilter />
          )}
        </div>
        <Paged
          queryKey={["works", scope]}
          load={(cursor) => museumApi.works(scope, cursor)}
          empty={
            <EmptyState
              icon={Images}
              title="还没有作品"
              description="学生在 AI 绘画里生成图片或视频之后，就会出现在这里。"
              action={<ShowAll />}
            />
          }
        >
          {(works) => (
            <ul aria-label="作品" className="grid grid-cols-4 gap-4">
              {works.map((work) => (
                <li key={`${work.workspaceId}/${work.assetId}`}>
                  <WorkCard
                    work={work}
                    busy={promote.isPending && promote.variables === work}
                    onClick={() => choose(work)}
                  />
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Dialog>
  );
}
