import type { ReactNode } from "react";
import { Button } from "../../../design";
import { StepBody } from "./parts";

const OPENERS = ["你叫什么名字？", "给我讲个故事吧", "把音量调小一点"];

type EndingProps = { onClose: () => void };

function Done({ onClose }: EndingProps): ReactNode {
  return (
    <Button variant="primary" onClick={onClose}>
      完成
    </Button>
  );
}

export function Bound(props: EndingProps & { name: string; isEmbedded: boolean }): ReactNode {
  return (
    <StepBody
      face="happy"
      title={`绑定好了，去和“${props.name}”打个招呼吧`}
      lead="等几秒钟，对机器人说“你好小智”，或按一下它的对话键。然后试试："
      actions={<Done onClose={props.onClose} />}
    >
      <ul className="flex flex-wrap gap-2">
        {OPENERS.map((words) => (
          <li key={words} className="rounded-xl rounded-bl-sm bg-brand-soft px-3 py-2 text-brand">
            {words}
          </li>
        ))}
      </ul>
      <p className="text-ink-muted text-sm">
        聊完说“再见”就好。{props.isEmbedded && "聊天时，请让这台电脑上的 Makelore 保持运行。"}
      </p>
    </StepBody>
  );
}

export function Known({ onClose }: EndingProps): ReactNode {
  return (
    <StepBody
      face="happy"
      title="不用再绑定一次"
      lead="它连上 Wi-Fi 就能照常对话，用的还是原来的智能体。要换智能体，请在那台设备的菜单里选“移到别的智能体”。"
      actions={<Done onClose={onClose} />}
    />
  );
}

export function Restored({ onClose }: EndingProps): ReactNode {
  return (
    <StepBody
      face="happy"
      title="机器人已改回厂商的服务"
      lead="重启机器人就会生效。如果它还在这里的设备列表里，可以把它解绑。"
      actions={<Done onClose={onClose} />}
    />
  );
}
