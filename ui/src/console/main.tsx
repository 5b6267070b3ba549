import "../design/theme.css";
import "../design/fonts.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "../design";
import { toHostError } from "../errors";
import type { HostError } from "../host";
import { client } from "./client";
import { takeTicket } from "./client/ticket";
import { Console } from "./shell/Console";

/** Gives the reason if the address had a ticket that did not work. */
async function redeemTicket(): Promise<HostError | null> {
  const ticket = takeTicket();
  if (!ticket) return null;
  // A ticket means its own user, and not whoever was signed in to this tab.
  await client.signOut();
  return client.signIn({ ticket }).then(() => null, toHostError);
}

// A browser that reuses an open tab for a ticket's address does not load the page again. The
// router hears of it second, and so cannot redirect the ticket away.
addEventListener("hashchange", (event) => {
  if (!location.hash.startsWith("#ticket=")) return;
  event.stopImmediatePropagation();
  location.reload();
});

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

const ticketError = await redeemTicket();
createRoot(root).render(
  <StrictMode>
    <ErrorBoundary>
      <Console ticketError={ticketError} />
    </ErrorBoundary>
  </StrictMode>,
);
