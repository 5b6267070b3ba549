import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button, DialogFrame, Loaded } from "../../../../design";
import { call, type Work } from "../../../../host";
import { BuildFiles, SourceBrowser, VerdictForm } from "../../../../review";
import { OutsideLink, openUrl } from "../../../models";

const HALF_AN_HOUR = 30 * 60_000;

type ReviewDialogProps = {
  work: Work;
  number: number;
  onReviewed: () => void;
  onClose: () => void;
};

/** The work runs in the system's browser, and never in the app's own window. */
export function ReviewDialog({ work, number, onReviewed, onClose }: ReviewDialogProps): ReactNode {
  const version = { workId: work.id, number };
  const query = useQuery({
    queryKey: ["publish.inspect", version],
    queryFn: () => call("publish.inspect", version),
    gcTime: 0,
    // The preview's address lasts for an hour.
    refetchInterval: HALF_AN_HOUR,
  });
  const previewUrl = query.data?.previewUrl;
  return (
    <DialogFrame
      open
      size="full"
      holdsForm={false}
      onOpenChange={onClose}
      title={`审核“${work.title}”第 ${number} 版`}
      description="先试一试，再看看代码里有没有不想公开的内容。通过后立即发布。"
    >
      <div className="flex min-h-0 flex-1 basis-0 flex-col px-6 pb-4">
        <Loaded query={query}>
          {(review) => (
            <SourceBrowser
              queryKey={["publish.source", work.id, number]}
              review={review}
              load={(path) => call("publish.source", { ...version, path })}
              className="min-h-0 flex-1 overflow-hidden rounded-xl border"
            />
          )}
        </Loaded>
        {query.data && (
          <BuildFiles review={query.data} number={number} Link={OutsideLink} className="mt-3" />
        )}
      </div>
      <div className="flex shrink-0 items-center justify-end gap-2 border-t px-6 py-3.5">
        <Button
          icon={Play}
          className="mr-auto"
          disabled={!previewUrl}
          onClick={() => previewUrl && openUrl(previewUrl)}
        >
          在浏览器中试一试
        </Button>
        <VerdictForm
          onVerdict={(verdict) =>
            call("publish.review", { ...version, ...verdict }).then(onReviewed)
          }
        />
      </div>
    </DialogFrame>
  );
}
