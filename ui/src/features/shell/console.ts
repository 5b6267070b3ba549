import { toast } from "../../design";
import { call } from "../../host";
import { useUser } from "../account";

function open(): void {
  call("services.openConsole", null).then(() => toast.info("管理台已在浏览器中打开"), toast.error);
}

/** Opens the server's console, signed in. Null for those who may not use it. */
export function useOpenConsole(): (() => void) | null {
  return useUser()?.permissions.includes("class.manage") ? open : null;
}
