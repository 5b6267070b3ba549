import { clsx } from "clsx";
import { ArrowRight } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Link } from "wouter";
import type { Module } from "../../host";
import { moduleNames, modulePath } from "../shell/modules";
import { CanvasArt } from "./art/CanvasArt";
import { CodeArt } from "./art/CodeArt";
import { LearningArt } from "./art/LearningArt";
import { RobotArt } from "./art/RobotArt";

const faces: Record<Module, { Art: ComponentType; backdrop: string; description: string }> = {
  code: {
    Art: CodeArt,
    backdrop: "bg-brand-soft",
    description: "说出你的想法，和智能体一起把它写成网页、游戏和应用。",
  },
  canvas: {
    Art: CanvasArt,
    backdrop: "bg-spark-soft",
    description: "从一句话出发，边聊边改，把脑海里的画面变成图片和视频。",
  },
  robot: {
    Art: RobotArt,
    backdrop: "bg-spark-soft",
    description: "给机器人一个性格和一副嗓音，让它在你的桌上开口说话。",
  },
  learning: {
    Art: LearningArt,
    backdrop: "bg-brand-soft",
    description: "挑一个精选项目，读懂它，再把源码带回电脑动手实践。",
  },
};

const cardStyle = "flex h-[clamp(11.5rem,25vh,15rem)] rounded-2xl border p-2";

/** `closed` by an administrator; `unreachable` when the host does not answer. */
export type Access = "open" | "closed" | "unreachable";

type ModuleCardProps = { module: Module; access: Access };

export function ModuleCard({ module, access }: ModuleCardProps): ReactNode {
  const { Art, backdrop, description } = faces[module];
  const { product, subject } = moduleNames[module];
  const content = (
    <>
      <div className={clsx("w-[42%] shrink-0 rounded-xl", backdrop)}>
        <div className="size-full transition-transform duration-300 motion-safe:group-hover:scale-104">
          <Art />
        </div>
      </div>
      <div className="flex min-w-0 flex-1 flex-col py-4 pr-3 pl-5 2xl:py-6 2xl:pl-7">
        <h2 className="font-semibold text-lg tracking-tight 2xl:text-xl">
          {product}
          <span className="font-light text-ink-faint">｜</span>
          <span className="whitespace-nowrap">{subject}</span>
        </h2>
        <p className="mt-2 pr-2 text-ink-muted leading-relaxed 2xl:text-lg">{description}</p>
        {access === "closed" && (
          <p className="mt-auto w-fit rounded-md bg-hover px-2 py-1 text-ink-muted text-xs">
            管理员已关闭此模块
          </p>
        )}
        {access === "open" && (
          <span className="mt-auto flex h-8 w-fit items-center gap-1.5 rounded-lg bg-brand pr-2.5 pl-3 font-medium text-canvas text-sm transition-colors group-hover:bg-brand-deep">
            进入
            <ArrowRight className="transition-transform motion-safe:group-hover:translate-x-0.5" />
          </span>
        )}
      </div>
    </>
  );

  if (access !== "open") {
    return (
      <div
        className={clsx(cardStyle, access === "closed" ? "text-ink-muted grayscale" : "bg-canvas")}
      >
        {content}
      </div>
    );
  }
  return (
    <Link
      href={modulePath(module)}
      draggable={false}
      className={clsx(
        cardStyle,
        "group bg-canvas shadow-raised transition-colors hover:border-brand-mid",
      )}
    >
      {content}
    </Link>
  );
}
