import type { ReactNode } from "react";
import { Fold, keyboardScroll, Notice } from "../design";
import type { VersionReview } from "../host/bindings";

type BuildFilesProps = {
  review: VersionReview;
  number: number;
  /** Opens a page outside of this one, in the way that the app or the console has. */
  Link: (props: { url: string; children: ReactNode }) => ReactNode;
  className?: string;
};

/** All that an approval publishes, which is more than playing from the first page shows. */
export function BuildFiles({ review, number, Link, className }: BuildFilesProps): ReactNode {
  const { buildFiles, previewUrl } = review;
  const otherPages = buildFiles.filter((path) => path !== "index.html" && /\.html?$/i.test(path));

  function listed(paths: string[]): ReactNode {
    return (
      <ul
        ref={keyboardScroll}
        className="wrap-anywhere flex max-h-16 flex-wrap gap-x-4 overflow-y-auto -outline-offset-2 font-mono text-sm"
      >
        {paths.map((path) => {
          const encoded = path.split("/").map(encodeURIComponent).join("/");
          return (
            <li key={path}>
              {previewUrl ? <Link url={`${previewUrl}${number}/${encoded}`}>{path}</Link> : path}
            </li>
          );
        })}
      </ul>
    );
  }

  return (
    <section aria-label="发布的文件" className={className}>
      {otherPages.length > 0 && (
        <Notice tone="warning" className="mb-2">
          首页之外还有 {otherPages.length} 个页面，发布后也能打开，请一起看看：
          {listed(otherPages)}
        </Notice>
      )}
      <Fold label={`发布的 ${buildFiles.length} 个文件`}>
        <p className="my-1 text-ink-muted text-xs">
          它们是在作者的电脑上构建的，不一定和源代码一致。
        </p>
        {listed(buildFiles)}
      </Fold>
    </section>
  );
}
