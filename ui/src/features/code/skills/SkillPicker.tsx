import type { ReactNode } from "react";
import { Badge, Checkbox, LoadFailed } from "../../../design";
import { useStream } from "../../../host";
import { choicesOf } from "./choices";
import { useSkills } from "./useSkills";

type SkillPickerProps = {
  projectId: string;
  value: string[];
  /** The saved choice. A skill in it that this computer lacks stays listed, and stays chosen. */
  kept: string[];
  onValueChange: (value: string[]) => void;
};

export function SkillPicker({
  projectId,
  value,
  kept,
  onValueChange,
}: SkillPickerProps): ReactNode {
  const { data: skills, error, refetch } = useSkills();
  const board = useStream("plugins.board", { projectId });
  if (error) return <LoadFailed error={error} onRetry={refetch} className="mt-4" />;
  if (!skills) return null;
  // Until the board arrives, an assigned plugin is not known to be absent.
  const listed =
    board.data || board.error ? kept : kept.filter((id) => !id.startsWith("official:"));
  const choices = choicesOf(skills, board.data?.plugins ?? [], listed);

  return (
    <fieldset className="mt-4 min-w-0">
      <legend className="mb-1.5 font-medium text-sm">技能</legend>
      <div className="divide-y rounded-lg border">
        {choices.map(({ id, name, note, isPlugin, usable }) => (
          <div key={id}>
            <Checkbox
              checked={value.includes(id)}
              onCheckedChange={(on) =>
                onValueChange(on ? [...value, id] : value.filter((other) => other !== id))
              }
              className="px-3 py-2"
            >
              <span className="min-w-0">
                <span className="flex items-center gap-2 text-sm">
                  <span className="truncate">{name}</span>
                  {isPlugin && <Badge>插件</Badge>}
                  {!usable && <Badge tone="warning">不可用</Badge>}
                </span>
                <span className="line-clamp-2 text-ink-muted text-xs">{note}</span>
              </span>
            </Checkbox>
          </div>
        ))}
      </div>
      {board.error && <LoadFailed error={board.error} onRetry={board.retry} className="mt-2" />}
    </fieldset>
  );
}
