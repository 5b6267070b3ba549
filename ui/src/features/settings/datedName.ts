/** A name for a file that is saved now. Such names sort by time, and differ from minute to minute. */
export function datedName(kind: string, now = new Date()): string {
  const [month, day, hour, minute] = [
    now.getMonth() + 1,
    now.getDate(),
    now.getHours(),
    now.getMinutes(),
  ].map((part) => String(part).padStart(2, "0"));
  return `Makelore-${kind}-${now.getFullYear()}${month}${day}-${hour}${minute}.zip`;
}
