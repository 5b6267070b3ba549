import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import type { UseMutationResult } from "@tanstack/react-query";
import { ImagePlus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, ErrorNotice, FileInput } from "../../../design";
import type { HostError } from "../../../host";
import { AgentAvatar, avatars, type Look, PresetAvatar } from "./AgentAvatar";

const PICTURE = "picture";
const choiceStyle =
  "rounded-lg outline-offset-4 ring-brand ring-offset-2 ring-offset-canvas data-checked:ring-2";

type AvatarPickerProps = {
  projectId: string;
  value: Look;
  onValueChange: (value: Look) => void;
  /** Stores a picture and makes it the value. The form owns it, since it must wait for it. */
  upload: UseMutationResult<string, HostError, File>;
};

export function AvatarPicker({
  projectId,
  value,
  onValueChange,
  upload,
}: AvatarPickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // Trying a preset does not lose the picture.
  const [picture, setPicture] = useState(value.avatarImage);
  if (value.avatarImage && value.avatarImage !== picture) setPicture(value.avatarImage);
  const pictured = { avatar: value.avatar, avatarImage: picture };

  return (
    <div className="flex flex-col gap-1.5">
      <span className="font-medium text-sm">头像</span>
      <div className="flex items-center gap-2 pt-1 pl-1">
        <RadioGroup
          aria-label="头像"
          value={value.avatarImage ? PICTURE : value.avatar}
          onValueChange={(avatar) =>
            onValueChange(avatar === PICTURE ? pictured : { avatar, avatarImage: null })
          }
          className="flex flex-1 gap-2.5"
        >
          {avatars.map(({ name, label }) => (
            <Radio.Root key={name} value={name} aria-label={label} className={choiceStyle}>
              <PresetAvatar avatar={name} size="md" />
            </Radio.Root>
          ))}
          {pictured.avatarImage && (
            <Radio.Root value={PICTURE} aria-label="我的图片" className={choiceStyle}>
              <AgentAvatar projectId={projectId} agent={pictured} size="md" />
            </Radio.Root>
          )}
        </RadioGroup>
        <Button
          size="sm"
          icon={ImagePlus}
          loading={upload.isPending}
          onClick={() => input.current?.click()}
        >
          本地图片
        </Button>
        <FileInput
          ref={input}
          aria-label="头像图片"
          accept="image/png,image/jpeg,image/webp,image/gif"
          onFiles={([file]) => upload.mutate(file)}
        />
      </div>
      {upload.error && <ErrorNotice error={upload.error} className="mt-1" />}
    </div>
  );
}
