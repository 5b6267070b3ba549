/** Takes the ticket out of the address first, so that it stays out of the history and bookmarks. */
export function takeTicket(): string | null {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (ticket !== null) history.replaceState(null, "", `${location.pathname}#/`);
  return ticket;
}
