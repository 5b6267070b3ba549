import { useQuery } from "@tanstack/react-query";
import { PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { Button, CopyButton, Drawer, Loaded, OutsideLink, useObjectUrl } from "../../../design";
import { call, type Exhibit, type ExhibitCard } from "../../../host";
import { openUrl } from "../../models";
import { contentQuery } from "../../pictures";
import { pictureSource } from "./picture";

function Picture({ id, title }: Exhibit): ReactNode {
  const content = useQuery(contentQuery(pictureSource(id, false)));
  const url = useObjectUrl(content.data);
  return (
    <div className="h-72 overflow-hidden rounded-xl bg-hover">
      <Loaded query={content}>
        {() => <img src={url} alt={title} className="size-full animate-appear object-contain" />}
      </Loaded>
    </div>
  );
}

function Source({ text }: { text: string }): ReactNode {
  if (!/^https?:\/\/\S+$/i.test(text)) return text;
  return (
    <OutsideLink url={text} onOpen={openUrl}>
      <span className="text-left">{text}</span>
    </OutsideLink>
  );
}

function Body({ exhibit }: { exhibit: Exhibit }): ReactNode {
  const credits = {
    作者: exhibit.author,
    来源: <Source text={exhibit.source} />,
    许可证: exhibit.licence,
    素材授权: exhibit.hasPicture && exhibit.pictureRights,
  };
  return (
    <div className="flex flex-col gap-5">
      {exhibit.hasPicture && <Picture {...exhibit} />}
      <section aria-label="提示词">
        <div className="mb-1.5 flex items-center justify-between">
          <h3 className="font-medium text-ink-muted text-sm">提示词</h3>
          <CopyButton text={exhibit.prompt} label="复制提示词" />
        </div>
        <p className="wrap-anywhere whitespace-pre-wrap rounded-xl border bg-surface p-5 text-lg leading-8">
          {exhibit.prompt}
        </p>
      </section>
      <dl className="flex flex-col gap-2 text-sm">
        {Object.entries(credits)
          .filter(([, value]) => value)
          .map(([term, value]) => (
            <div key={term} className="flex">
              <dt className="w-20 shrink-0 text-ink-muted">{term}</dt>
              <dd className="wrap-anywhere min-w-0">{value}</dd>
            </div>
          ))}
      </dl>
    </div>
  );
}

type DrawerProps = {
  card: ExhibitCard;
  open: boolean;
  onClose: () => void;
  onUse: (prompt: string) => void;
};

export function ExhibitDrawer({ card, open, onClose, onUse }: DrawerProps): ReactNode {
  const { id, title, medium, scene, style, subject } = card;
  const query = useQuery({
    queryKey: ["museum.exhibit", id],
    queryFn: () => call("museum.exhibit", { id }),
    // It may have been withdrawn since it was last read.
    gcTime: 0,
  });
  const tags = [medium === "video" ? "视频" : "图片", scene, style, subject];
  return (
    <Drawer
      open={open}
      onOpenChange={onClose}
      title={title}
      description={tags.filter(Boolean).join(" · ")}
      footer={
        <>
          <p className="flex-1 text-ink-muted text-sm">会填进对话草稿，可以改好再发送。</p>
          <Button
            variant="primary"
            icon={PenLine}
            loading={query.isPending}
            disabled={query.isError}
            onClick={() => {
              onClose();
              if (query.data) onUse(query.data.prompt);
            }}
          >
            使用此 Prompt
          </Button>
        </>
      }
    >
      <Loaded query={query}>{(exhibit) => <Body exhibit={exhibit} />}</Loaded>
    </Drawer>
  );
}
