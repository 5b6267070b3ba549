import { useMutation } from "@tanstack/react-query";
import {
  Archive,
  ArchiveRestore,
  ArrowLeft,
  Ellipsis,
  FileText,
  Network,
  Pencil,
  SearchX,
  Trash2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Badge,
  Button,
  ConfirmDialog,
  EmptyState,
  IconButton,
  Loaded,
  Menu,
  MenuItem,
  MenuSeparator,
  Notice,
  toast,
} from "../../../../design";
import { call, type MemoryCard } from "../../../../host";
import { OwnLinks } from "../../markdown/Link";
import { Markdown } from "../../markdown/Markdown";
import { useMemory, useRead } from "../context";
import { draftOf, toSave } from "../editor/draft";
import { CardLink, KindIcon, Standing } from "../marks";
import { isRetired, kindOf, statuses, whenUpdated } from "../names";
import { Facts } from "./Facts";
import { linkMentions, mentionsByAddress } from "./mentions";

function Body({ card: { body, links } }: { card: MemoryCard }): ReactNode {
  const { projectId } = useMemory();
  if (!body.trim()) return <p className="text-ink-muted">这张卡片只有标题。</p>;
  const mentions = mentionsByAddress(body, links);
  function ownLink(href: string): ReactNode {
    const mention = mentions.get(href);
    // Brackets that name no card may be anything, such as a matrix.
    if (mention?.title === null) return `[[${mention.id}]]`;
    return mention && <CardLink {...mention} kind={null} />;
  }
  return (
    <OwnLinks value={ownLink}>
      <Markdown projectId={projectId} text={linkMentions(body)} streaming={false} />
    </OwnLinks>
  );
}

function Card({ card }: { card: MemoryCard }): ReactNode {
  const { projectId, place, go, edit, showFile } = useMemory();
  const { id, isCandidate } = card;
  const retired = isRetired(card.status);
  const [deleting, setDeleting] = useState(false);
  const close = () => go({ card: "" }, { replace: true });

  const change = useMutation({
    mutationFn: ({ run }: { run: () => Promise<unknown>; said: string }) => run(),
    onSuccess(_, { said }) {
      toast.success(said);
      // The card has left such a shelf, and the next one takes its place.
      go({ card: place.shelf === "all" ? id : "" }, { replace: true });
    },
    onError: toast.error,
  });
  const act = (said: string, run: () => Promise<unknown>) => () => change.mutate({ run, said });
  const withStatus = (status: string) => () => {
    const draft = toSave(draftOf(card));
    return call("memory.save", { projectId, draft: { ...draft, status } });
  };
  const restore = act("已恢复", withStatus("active"));
  const button = (label: string, onClick: () => void) => (
    <Button size="sm" loading={change.isPending} onClick={onClick}>
      {label}
    </Button>
  );

  function notice(): ReactNode {
    if (isCandidate) {
      const accept = act("已采纳", () => call("memory.accept", { projectId, ids: [id] }));
      return (
        <Notice
          action={
            <>
              <Button size="sm" variant="ghost" onClick={() => setDeleting(true)}>
                丢弃
              </Button>
              {button("采纳", accept)}
            </>
          }
        >
          这是一条建议，可能有错。你采纳之后，智能体才会用到它。
        </Notice>
      );
    }
    if (retired) {
      return (
        <Notice action={button("恢复", restore)}>
          这张卡片{statuses.name(card.status)}，留着只为了以后查看。
        </Notice>
      );
    }
    if (!card.isStale) return null;
    const confirm = act("已核对", () => call("memory.confirm", { projectId, id }));
    return (
      <Notice tone="warning" action={button("仍然正确", confirm)}>
        <p className="font-medium">这张卡片可能过时了</p>
        <p className="text-ink-soft">{card.staleReason}</p>
        <p className="text-ink-soft">看看它还对不对，不对就编辑一下。</p>
      </Notice>
    );
  }

  return (
    <article aria-label={card.title} className="overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-4 px-6 pt-3.5 pb-8">
        <header>
          <div className="flex items-center gap-1.5 text-ink-muted text-sm">
            <span className="@2xl:hidden">
              <IconButton icon={ArrowLeft} label="返回列表" size="sm" onClick={close} />
            </span>
            <KindIcon kind={card.kind} />
            <span className="truncate">
              {kindOf(card.kind).label}
              {card.updated && ` · ${whenUpdated(card.updated)} 更新`}
            </span>
            <Standing card={card} />
            <Button
              size="sm"
              variant="ghost"
              icon={Pencil}
              className="ml-auto"
              onClick={() => edit(card)}
            >
              编辑
            </Button>
            <Menu align="end" trigger={<IconButton icon={Ellipsis} label="更多操作" size="sm" />}>
              {!isCandidate && (
                <MenuItem icon={Network} onClick={() => go({ view: "graph", card: id })}>
                  在关系图里查看
                </MenuItem>
              )}
              <MenuItem icon={FileText} onClick={() => showFile(card.file)}>
                查看卡片文件
              </MenuItem>
              <MenuSeparator />
              {retired && (
                <MenuItem icon={ArchiveRestore} onClick={restore}>
                  恢复
                </MenuItem>
              )}
              {!retired && !isCandidate && (
                <MenuItem icon={Archive} onClick={act("已归档", withStatus("archived"))}>
                  归档
                </MenuItem>
              )}
              <MenuItem icon={Trash2} danger onClick={() => setDeleting(true)}>
                删除
              </MenuItem>
            </Menu>
          </div>
          <h2 className="wrap-anywhere mt-1 font-semibold text-xl">{card.title}</h2>
          {card.tags.length > 0 && (
            <div className="mt-2 flex flex-wrap gap-1.5">
              {[...new Set(card.tags)].map((tag) => (
                <Badge key={tag}>{tag}</Badge>
              ))}
            </div>
          )}
        </header>
        {notice()}
        <div>
          <Body card={card} />
        </div>
        <Facts card={card} />
      </div>
      <ConfirmDialog
        open={deleting}
        onOpenChange={setDeleting}
        title={`${isCandidate ? "丢弃" : "删除"}“${card.title}”？`}
        description={
          isCandidate
            ? "这条建议会被删除，不能撤销。"
            : "卡片的文件，和其他卡片指向它的关联，都会被删除，不能撤销。如果只是不再适用，可以改为归档。"
        }
        confirmLabel={isCandidate ? "丢弃" : "删除"}
        danger
        onConfirm={() => call("memory.delete", { projectId, ids: [id] }).then(close)}
      />
    </article>
  );
}

export function CardPage({ id }: { id: string }): ReactNode {
  const { go, place } = useMemory();
  const card = useRead("memory.card", { id });
  if (card.error?.code !== "notFound")
    return <Loaded query={card}>{(data) => <Card card={data} />}</Loaded>;
  // One that was open only for being first is about to give way to the next.
  if (!place.card) return null;
  return (
    <EmptyState
      icon={SearchX}
      title="找不到这张卡片"
      description="它可能被删除了，或者它的文件出了问题。"
      action={<Button onClick={() => go({ card: "" })}>返回列表</Button>}
      className="flex-1"
    />
  );
}
