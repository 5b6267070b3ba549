import type { ReactNode } from "react";
import { Badge, Checkbox, LoadFailed } from "../../../design";
import { useSkills } from "./useSkills";

type SkillPickerProps = {
  value: string[];
  /** The saved choice. A skill in it that this computer lacks stays listed, and stays chosen. */
  kept: string[];
  onValueChange: (value: string[]) => void;
};

export function SkillPicker({ value, kept, onValueChange }: SkillPickerProps): ReactNode {
  const { data: skills, error, refetch } = useSkills();
  if (error) return <LoadFailed error={error} onRetry={refetch} className="mt-4" />;
  if (!skills) return null;
  const absent = [...new Set(kept)]
    .filter((id) => !skills.some((skill) => skill.id === id))
    .map((id) => ({ id, name: id, description: "这里没有这个技能，它暂时不会生效。" }));

  return (
    <fieldset className="mt-4 min-w-0">
      <legend className="mb-1.5 font-medium text-sm">技能</legend>
      <div className="divide-y rounded-lg border">
        {[...skills, ...absent].map(({ id, name, description }, index) => (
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
                  {index >= skills.length && <Badge tone="warning">不可用</Badge>}
                </span>
                <span className="line-clamp-2 text-ink-muted text-xs">{description}</span>
              </span>
            </Checkbox>
          </div>
        ))}
      </div>
    </fieldset>
  );
}
