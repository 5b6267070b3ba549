// The Code workspace: projects, their agents, and conversations with them.

import type { ReactNode } from "react";
import { Conversations } from "./conversation/context";
import { Layout } from "./Layout";
import { OffersProvider } from "./models/offers";
import { LeaveGuard } from "./navigation/LeaveGuard";

export default function Code(): ReactNode {
  return (
    <LeaveGuard>
      <OffersProvider>
        <Conversations>
          <Layout />
        </Conversations>
      </OffersProvider>
    </LeaveGuard>
  );
}
