import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ErrorNotice, Section, Select, toast } from "../../../design";
import { call, type Project, type ProjectKind } from "../../../host";
import { projectKinds } from "./kinds";

/** Their descriptions are of the templates, which a change of type does not bring. */
const options = projectKinds.map(({ value, label }) => ({ value, label }));

/** A change takes effect at once, since it decides what else the page shows. */
export function KindSection({ project }: { project: Project }): ReactNode {
  const change = useMutation({
    mutationFn: (kind: ProjectKind) => call("projects.setKind", { projectId: project.id, kind }),
    onSuccess: () => toast.success("项目类型已修改"),
  });
  return (
    <Section
      title="项目类型"
      description={
        project.kind === "custom"
          ? "自定义项目不能发布。如果它是 Vite 项目，可以改成小游戏或小程序。"
          : "小游戏和小程序可以发布。修改类型不会改动代码，也不会撤回已发布的作品。"
      }
      action={
        <Select
          aria-label="类型"
          options={options}
          value={project.kind}
          onValueChange={(kind) => kind !== project.kind && change.mutate(kind)}
          className="w-36 shrink-0"
        />
      }
    >
      {change.error && <ErrorNotice error={change.error} />}
    </Section>
  );
}
