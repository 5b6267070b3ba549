// 一天写成 "2030-05-01" 这样的文字，按本地时间算，方便保存和比较。

function toDay(date) {
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}

export const toDate = (day) => new Date(`${day}T12:00`);

export const today = () => toDay(new Date());

export function addDays(day, count) {
  const date = toDate(day);
  date.setDate(date.getDate() + count);
  return toDay(date);
}

export const lastSevenDays = () =>
  [-6, -5, -4, -3, -2, -1, 0].map((count) => addDays(today(), count));
