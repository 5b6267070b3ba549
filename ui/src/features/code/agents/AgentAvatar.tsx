import { clsx } from "clsx";
import { Bot, Cat, Cpu, Gamepad2, GraduationCap, Palette, Rocket, Sprout } from "lucide-react";
import type { ReactNode } from "react";
import type { Agent } from "../../../host";
import { useAttachmentUrl } from "../attachments/useAttachmentUrl";

const blue = "bg-brand-pale/70 text-brand-deep";
const orange = "bg-spark-pale/50 text-spark-ink";
const green = "bg-success/14 text-success";
const gold = "bg-warning/14 text-warning";

/** Projects store these names, so they must not change. */
export const avatars = [
  { name: "robot", label: "机器人", icon: Bot, colours: blue },
  { name: "rocket", label: "火箭", icon: Rocket, colours: orange },
  { name: "sprout", label: "新芽", icon: Sprout, colours: green },
  { name: "cat", label: "小猫", icon: Cat, colours: gold },
  { name: "gamepad", label: "手柄", icon: Gamepad2, colours: blue },
  { name: "palette", label: "调色盘", icon: Palette, colours: orange },
  { name: "chip", label: "芯片", icon: Cpu, colours: green },
  { name: "teacher", label: "学士帽", icon: GraduationCap, colours: gold },
] as const;

const sizes = {
  sm: "size-5.5 rounded-md text-xs",
  md: "size-9 rounded-lg text-lg",
  lg: "size-12 rounded-xl text-xl",
};

type Sized = { size: keyof typeof sizes };

export function PresetAvatar({ avatar, size }: Sized & { avatar: string }): ReactNode {
  const { icon: Icon, colours } = avatars.find(({ name }) => name === avatar) ?? avatars[0];
  return (
    <span aria-hidden className={clsx("grid shrink-0 place-items-center", sizes[size], colours)}>
      <Icon />
    </span>
  );
}

export type Look = Pick<Agent, "avatar" | "avatarImage">;

type PictureProps = Sized & { projectId: string; imageId: string; fallback: ReactNode };

function Picture({ projectId, imageId, size, fallback }: PictureProps): ReactNode {
  const { url, missing } = useAttachmentUrl(projectId, imageId);
  if (missing) return fallback;
  return (
    <span aria-hidden className={clsx("block shrink-0 overflow-hidden bg-hover", sizes[size])}>
      {url && <img src={url} alt="" draggable={false} className="size-full object-cover" />}
    </span>
  );
}

type AgentAvatarProps = Sized & { projectId: string; agent: Look };

/** Decorative: show the agent's name beside it. */
export function AgentAvatar({ projectId, agent, size }: AgentAvatarProps): ReactNode {
  const preset = <PresetAvatar avatar={agent.avatar} size={size} />;
  if (!agent.avatarImage) return preset;
  return (
    <Picture projectId={projectId} imageId={agent.avatarImage} size={size} fallback={preset} />
  );
}
