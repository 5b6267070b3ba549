// The fields that are picked from a few values.

import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import { Film, Image, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton, Segmented } from "../../../design";
import type { DesignValue } from "../../../host";
import { mediumNames, ratioOf } from "../fields";

const ASPECTS = ["1:1", "4:3", "3:4", "16:9", "9:16"];
const COUNTS = [1, 2, 3, 4].map((count) => ({ value: String(count), label: `${count} 张` }));
const MEDIA = [
  { value: "image", label: mediumNames.image, icon: Image },
  { value: "video", label: mediumNames.video, icon: Film },
];
const SECONDS = { least: 2, most: 15 };
const SHAPE_PX = 16;

type ChoiceProps = { value: DesignValue | null; onChange: (value: DesignValue) => void };

export function MediumChoice({ value, onChange }: ChoiceProps): ReactNode {
  return (
    <Segmented
      label="媒介"
      options={MEDIA}
      value={String(value)}
      onValueChange={onChange}
      className="ml-2"
    />
  );
}

export function CountChoice({ value, onChange }: ChoiceProps): ReactNode {
  return (
    <Segmented
      label="数量"
      size="sm"
      options={COUNTS}
      value={String(value)}
      onValueChange={(count) => onChange(Number(count))}
      className="ml-2"
    />
  );
}

export function AspectChoice({ value, onChange }: ChoiceProps): ReactNode {
  return (
    <RadioGroup
      aria-label="画幅"
      value={String(value)}
      onValueChange={(next) => onChange(next)}
      className="ml-2 flex rounded-lg bg-hover p-0.5"
    >
      {ASPECTS.map((aspect) => {
        // All have the same area.
        const stretch = Math.sqrt(ratioOf(aspect));
        return (
          <Radio.Root
            key={aspect}
            value={aspect}
            className="flex flex-1 cursor-default select-none flex-col items-center rounded-md pt-1 text-ink-muted text-xs outline-offset-0 transition-colors hover:text-ink data-checked:bg-canvas data-checked:text-brand data-checked:shadow-control"
          >
            <span className="grid h-6 place-items-center">
              <span
                className="rounded-xs border-[1.5px] border-current"
                style={{ width: SHAPE_PX * stretch, height: SHAPE_PX / stretch }}
              />
            </span>
            {aspect}
          </Radio.Root>
        );
      })}
    </RadioGroup>
  );
}

export function DurationChoice({ value, onChange }: ChoiceProps): ReactNode {
  const seconds = Number(value);
  return (
    <div className="ml-2 flex w-fit items-center rounded-lg bg-hover p-0.5">
      <IconButton
        icon={Minus}
        label="短一秒"
        size="sm"
        disabled={seconds <= SECONDS.least}
        onClick={() => onChange(seconds - 1)}
      />
      <output className="w-14 text-center font-medium tabular-nums">{seconds} 秒</output>
      <IconButton
        icon={Plus}
        label="长一秒"
        size="sm"
        disabled={seconds >= SECONDS.most}
        onClick={() => onChange(seconds + 1)}
      />
    </div>
  );
}
