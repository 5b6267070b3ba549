import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Blocks, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, Button, Drawer, Loaded } from "../../../design";
import { call } from "../../../host";
import { FileIcon } from "../../../source/FileIcon";
import { SourceText } from "../../../source/Source";
import { outline } from "./outline";
import { useSkills } from "./useSkills";

const headingStyle = "mt-4 mb-2 font-medium text-sm";

function SkillContent({ skillId }: { skillId: string }): ReactNode {
  const content = useQuery({
    queryKey: ["skills.read", skillId],
    queryFn: () => call("skills.read", { skillId }),
  });
  return (
    <Loaded query={content}>
      {({ files, text }) => (
        <>
          <h3 className={headingStyle}>目录结构</h3>
          <ul aria-label="目录结构" className="rounded-xl border px-3 py-2 text-sm">
            {outline(files.map((file) => `${skillId}/${file}`)).map(
              ({ path, name, depth, isFolder }) => (
                <li
                  key={path}
                  className="flex h-6.5 items-center gap-2"
                  style={{ paddingLeft: `${depth * 1.25}rem` }}
                >
                  <FileIcon name={name} isFolder={isFolder} />
                  <span className="truncate">{name}</span>
                </li>
              ),
            )}
          </ul>
          <h3 className={headingStyle}>SKILL.md</h3>
          <div className="overflow-hidden rounded-xl border bg-surface">
            <SourceText path="SKILL.md" text={text} />
          </div>
        </>
      )}
    </Loaded>
  );
}

/** The 可用技能 button, and the viewer that it opens. */
export function SkillsDrawer(): ReactNode {
  const [open, setOpen] = useState(false);
  // The id outlasts the reading, so that the list can put the focus back where it was.
  const [visit, setVisit] = useState<{ id: string; reading: boolean }>();
  const skills = useSkills();
  const skill = skills.data?.find(({ id }) => visit?.reading && id === visit.id);

  return (
    <>
      <Button size="sm" icon={Blocks} onClick={() => setOpen(true)}>
        可用技能
      </Button>
      <Drawer
        open={open}
        onOpenChange={setOpen}
        onClosed={() => setVisit(undefined)}
        title={skill?.name ?? "可用技能"}
        description={
          skill?.description ?? "技能教智能体做好某一类事。可以在智能体的“高级设置”里选用。"
        }
      >
        {skill ? (
          <>
            <Button
              autoFocus
              size="sm"
              icon={ArrowLeft}
              onClick={() => setVisit({ id: skill.id, reading: false })}
            >
              返回技能列表
            </Button>
            <SkillContent skillId={skill.id} />
          </>
        ) : (
          <Loaded query={skills}>
            {(all) => (
              <div className="flex flex-col gap-2">
                {all.map(({ id, name, description, byDefault }) => (
                  <button
                    key={id}
                    type="button"
                    // biome-ignore lint/a11y/noAutofocus: only on returning from this skill.
                    autoFocus={id === visit?.id}
                    onClick={() => setVisit({ id, reading: true })}
                    className="flex items-center gap-3 rounded-xl border p-3 text-left transition-colors hover:bg-surface"
                  >
                    <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-brand-soft text-brand text-lg">
                      <Blocks />
                    </span>
                    <span className="min-w-0 flex-1">
                      <span className="flex items-center gap-2 font-medium">
                        {name}
                        {byDefault && <Badge>默认启用</Badge>}
                      </span>
                      <span className="line-clamp-2 text-ink-muted text-sm">{description}</span>
                    </span>
                    <ChevronRight className="text-ink-faint" />
                  </button>
                ))}
              </div>
            )}
          </Loaded>
        )}
      </Drawer>
    </>
  );
}
