import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button } from "../../design";
import { focusMessage } from "./MessageBox";

const IDEAS = ["给班级读书节画一张海报", "一只在月球上种菜的橘猫", "纸飞机飞过校园的短视频"];

/** Hidden once there is a draft, which an idea would replace. */
export function Ideas({
  draft,
  onPick,
}: {
  draft: string;
  onPick: (idea: string) => void;
}): ReactNode {
  function pick(idea: string): void {
    onPick(idea);
    focusMessage();
  }

  return (
    <div className={clsx("flex flex-wrap justify-center gap-2", draft && "invisible")}>
      {IDEAS.map((idea) => (
        <Button key={idea} size="sm" className="font-normal" onClick={() => pick(idea)}>
          {idea}
        </Button>
      ))}
    </div>
  );
}
