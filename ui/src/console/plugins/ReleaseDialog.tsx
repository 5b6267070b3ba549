import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, Dialog, Loaded, Notice, PackageContents, Section } from "../../design";
import { pluginsApi } from "../client";
import type { PluginRecord, ReleaseRecord } from "../contract";
import { afterPublishing, titleOf } from "./releases";
import { useActs } from "./useActs";

/** So that the keys scroll the text, and a stray Enter publishes nothing. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}

type ReleaseDialogProps = { plugin: PluginRecord; record: ReleaseRecord; onClose: () => void };

export function ReleaseDialog({ plugin, record, onClose }: ReleaseDialogProps): ReactNode {
  const { release, status } = record;
  const contents = useQuery({
    queryKey: ["release", release.id],
    queryFn: () => pluginsApi.contents(release.id),
    // A release never changes, and a discarded one must not be asked for again.
    staleTime: "static",
  });
  const [confirmation, actsOf] = useActs(onClose);
  const standing = {
    draft: `这还是草稿。智能体会照着技能做事，请先读一遍。${afterPublishing(plugin, release)}`,
    published: "这个版本已经发布，内容不能再改。要修改，请上传一个新版本。",
    withdrawn: `这个版本已经下架。${afterPublishing(plugin, release)}`,
  }[status];

  return (
    <Dialog
      open
      size="lg"
      title={titleOf(release)}
      description={release.summary}
      onOpenChange={onClose}
      footer={actsOf(plugin, record)
        .reverse()
        .map(({ label, danger, pending, run }) => (
          <Button
            key={label}
            variant={danger ? undefined : "primary"}
            loading={pending}
            onClick={run}
          >
            {label}
          </Button>
        ))}
    >
      <div ref={takeFocus} tabIndex={-1} className="flex flex-col gap-5 outline-none">
        <Notice>{standing}</Notice>
        {release.tools.length > 0 && (
          <Section
            title="在这台服务器上运行的工具"
            description={release.tools.map(({ label }) => label).join("、")}
          />
        )}
        <Loaded query={contents}>{(found) => <PackageContents {...found} />}</Loaded>
      </div>
      {confirmation}
    </Dialog>
  );
}
