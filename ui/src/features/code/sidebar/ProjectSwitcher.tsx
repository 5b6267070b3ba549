import { clsx } from "clsx";
import { ChevronsUpDown, Folder, FolderOpen, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import {
  iconSlotStyle,
  Menu,
  MenuItem,
  MenuRadioGroup,
  MenuRadioItem,
  MenuSeparator,
  rowStyle,
} from "../../../design";
import type { ProjectSummary } from "../../../host";
import { paths } from "../navigation/paths";
import type { AddProject } from "../projects/useAddProject";

export type ProjectSwitcherProps = {
  projects: ProjectSummary[];
  current: ProjectSummary | undefined;
  add: AddProject;
};

/** Projects' paths begin alike, so a narrow menu shows only the last two folders. */
function endOf(path: string): string {
  return path.replace(/^.+(?=([/\\][^/\\]+){2}$)/, "…");
}

export function ProjectSwitcher({ projects, current, add }: ProjectSwitcherProps): ReactNode {
  const [, navigate] = useLocation();
  const trigger = (
    <button
      type="button"
      className={clsx(rowStyle, "mb-1 min-h-9 border bg-canvas shadow-control")}
    >
      <span className={clsx(iconSlotStyle, "-ml-px text-brand")}>
        <Folder />
      </span>
      <span className="sr-only">切换项目：</span>
      <span className={clsx("flex-1 truncate", current ? "font-medium" : "text-ink-muted")}>
        {current?.name ?? "还没有项目"}
      </span>
      <ChevronsUpDown className="size-4 text-ink-faint" />
    </button>
  );

  return (
    <Menu trigger={trigger} className="w-72">
      <MenuItem icon={Plus} onClick={add.create}>
        新建项目
      </MenuItem>
      <MenuItem icon={FolderOpen} onClick={add.openFolder}>
        打开文件夹
      </MenuItem>
      {projects.length > 0 && <MenuSeparator />}
      <MenuRadioGroup
        value={current?.id ?? null}
        onValueChange={(id) => navigate(paths.project(id))}
      >
        {projects.map(({ id, name, path, missing }) => (
          <MenuRadioItem key={id} value={id}>
            {name}
            <div
              title={path}
              className={clsx(
                "truncate text-xs",
                missing ? "text-warning" : "font-mono text-ink-muted",
              )}
            >
              {missing ? "找不到文件夹" : endOf(path)}
            </div>
          </MenuRadioItem>
        ))}
      </MenuRadioGroup>
    </Menu>
  );
}
