import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, type ButtonProps } from "../../design";
import { useUser } from "../account";

/** Whether the user is the one who adds the server's keys. */
export function useManagesServices(): boolean {
  return useUser()?.permissions.includes("tenant.manage") ?? false;
}

/** Leads to 模型与服务. */
export function OpenServicesButton(props: ButtonProps): ReactNode {
  const [, navigate] = useLocation();
  return <Button size="sm" {...props} onClick={() => navigate("~/settings/models")} />;
}
