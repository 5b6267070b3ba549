import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, Notice } from "../../../design";
import { OpenServicesButton, useManagesServices } from "../../services";
import { paths } from "../navigation/paths";
import { useAbility, useOffers } from "./offers";

/** Says on entry that there is no working model, and which key adds one. */
export function MissingModel(): ReactNode {
  const [, navigate] = useLocation();
  const manages = useManagesServices();
  const offers = useOffers();
  const chat = useAbility("chat");
  const hasOwn = offers?.some(({ account }) => account.provider !== "school");
  if (!offers || hasOwn || !chat || chat.state === "ready") return null;

  const missing = chat.state === "missing";
  const action = manages ? (
    <OpenServicesButton variant="primary">
      {missing ? "去粘贴密钥" : "打开模型与服务"}
    </OpenServicesButton>
  ) : (
    <Button size="sm" onClick={() => navigate(paths.models)}>
      用自己的密钥
    </Button>
  );
  return (
    <Notice tone={missing ? "info" : "warning"} action={action} className="mt-4 mr-14 ml-6">
      {manages && missing
        ? "智能体需要一个对话模型。粘贴阿里云百炼、DeepSeek 等任意一家的密钥就能开始；百炼的还能语音输入。"
        : chat.advice}
    </Notice>
  );
}
