import type { ReactNode } from "react";
import { Fold } from "./Fold";
import { Section } from "./Section";

type PackageContentsProps = { files: string[]; skills: { name: string; text: string }[] };

/** A plugin's skills and files. Skills are not rendered, which could hide what a model would read. */
export function PackageContents({ files, skills }: PackageContentsProps): ReactNode {
  return (
    <div className="flex flex-col gap-5">
      <Fold label={`${files.length} 个文件`}>
        <ul aria-label="文件" className="wrap-anywhere mt-2 font-mono text-ink-soft text-sm">
          {files.map((path) => (
            <li key={path}>{path}</li>
          ))}
        </ul>
      </Fold>
      {skills.map(({ name, text }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two skills may share a name, and the list never changes.
        <Section key={place} title={`技能：${name}`}>
          <pre className="wrap-anywhere whitespace-pre-wrap rounded-lg border bg-surface p-4 font-sans text-sm">
            {text}
          </pre>
        </Section>
      ))}
    </div>
  );
}
