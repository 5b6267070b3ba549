import { BookMarked, BookmarkPlus, FolderHeart, MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState } from "../../../design";
import { useMemory } from "./context";
import { LoreOffer } from "./LoreOffer";

const POINTS = [
  {
    icon: BookmarkPlus,
    title: "边做边记",
    text: "你们商量好的决定和规则，智能体会记成一张张卡片。",
  },
  {
    icon: MessagesSquare,
    title: "不用再说一遍",
    text: "每个新对话先读一份提要，需要细节时再去查卡片。",
  },
  {
    icon: FolderHeart,
    title: "跟着项目走",
    text: "卡片就在项目文件夹里，随时可以查看和修改。",
  },
];

type InvitationProps = { pending: boolean; onEnable: () => void };

/** The page while memory is off. */
export function Invitation({ pending, onEnable }: InvitationProps): ReactNode {
  const { exists, hasLore } = useMemory().state;
  return (
    <div className="@container flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto w-full max-w-2xl px-6 pb-14">
        <EmptyState
          icon={BookMarked}
          title={exists ? "项目记忆已关闭" : "让智能体记住这个项目"}
          description={
            exists
              ? "卡片都还在项目文件夹里。重新开启之前，智能体不会再查阅或记录。"
              : "换一个对话，智能体就忘了之前商量过什么。开启项目记忆，它就能接着上次继续。"
          }
          action={
            <Button variant="primary" loading={pending} onClick={onEnable}>
              开启项目记忆
            </Button>
          }
        />
        <ul className="grid @lg:grid-cols-3 gap-3">
          {POINTS.map(({ icon: Icon, title, text }) => (
            <li key={title} className="rounded-xl bg-surface p-4">
              <Icon className="size-4.5 text-brand" />
              <h3 className="mt-2.5 font-medium">{title}</h3>
              <p className="mt-1 text-ink-muted text-sm">{text}</p>
            </li>
          ))}
        </ul>
        {hasLore && <LoreOffer className="mt-3" />}
      </div>
    </div>
  );
}
