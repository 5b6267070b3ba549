// The Code workspace: projects, their agents, and conversations with them.

import type { ReactNode } from "react";
import { LeaveGuard } from "../unsaved";
import { Layout } from "./Layout";
import { OffersProvider } from "./models/offers";

export { ImportZipDialog } from "./projects/ImportZipDialog";

export default function Code(): ReactNode {
  return (
    <LeaveGuard>
      <OffersProvider>
        <Layout />
      </OffersProvider>
    </LeaveGuard>
  );
}
