import { Gamepad2 } from "lucide-react";
import type { ReactNode } from "react";
import { worksApi } from "../client";
import { Thumbnail } from "../parts/Thumbnail";

export function Cover({ workId, className }: { workId: string; className: string }): ReactNode {
  const picture = { key: ["work", workId], load: () => worksApi.cover(workId) };
  return <Thumbnail picture={picture} icon={Gamepad2} className={className} />;
}
