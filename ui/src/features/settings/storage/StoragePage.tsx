import type { ReactNode } from "react";
import { BackupSection } from "./BackupSection";
import { UsageSection } from "./UsageSection";

export function StoragePage(): ReactNode {
  return (
    <>
      <BackupSection />
      <UsageSection />
    </>
  );
}
