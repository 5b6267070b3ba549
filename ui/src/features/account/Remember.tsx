import type { ReactNode } from "react";
import { Checkbox } from "../../design";
import type { ServerStatus } from "../../host";

type Remembering = ServerStatus["remembering"];

const reasons: Record<Remembering, string | null> = {
  available: null,
  unpackaged: "开发版不能记住密码。",
  noKeyring: "系统钥匙串不可用，不能记住密码。",
};

/** Where there is no choice to make, the request says nothing about it. */
export function rememberParam(remembering: Remembering, checked: boolean): { remember?: boolean } {
  return remembering === "available" ? { remember: checked } : {};
}

type RememberProps = {
  remembering: Remembering;
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
};

export function Remember({ remembering, checked, onCheckedChange }: RememberProps): ReactNode {
  const reason = reasons[remembering];
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 text-sm">
      <Checkbox checked={checked && !reason} onCheckedChange={onCheckedChange} disabled={!!reason}>
        记住密码
      </Checkbox>
      <span className="text-ink-muted text-xs">{reason ?? "公用电脑上请不要勾选。"}</span>
    </div>
  );
}
