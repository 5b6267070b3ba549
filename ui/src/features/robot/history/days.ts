import type { RobotDay } from "../../../host";

export type Place = Pick<RobotDay, "deviceId" | "day">;

/** The chosen day if it still has turns, or else that device's newest, or else the newest of all. */
export function shownDay(days: RobotDay[], chosen: Partial<Place>): RobotDay | undefined {
  const own = days.filter(({ deviceId }) => deviceId === chosen.deviceId);
  return own.find(({ day }) => day === chosen.day) ?? own[0] ?? days[0];
}

/** Each device that has turns, once. */
export function devicesIn(days: RobotDay[]): { value: string; label: string }[] {
  const names = new Map(
    days.map(({ deviceId, deviceName }) => [deviceId, deviceId ? deviceName : "试聊"]),
  );
  return [...names].map(([value, label]) => ({ value, label }));
}

/** Takes `2026-12-25`. */
export function formatDay(day: string, now = new Date()): string {
  // With a time, it is read in this computer's zone.
  const date = new Date(`${day}T00:00`);
  if (date.toDateString() === now.toDateString()) return "今天";
  const year = date.getFullYear() === now.getFullYear() ? "" : `${date.getFullYear()}年`;
  return `${year}${date.getMonth() + 1}月${date.getDate()}日`;
}
