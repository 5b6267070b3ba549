// 一个习惯是 { title: "阅读 20 分钟", days: ["2030-05-01"] }，days 是打过卡的日子。
import { addDays, today } from "./days.js";

const STORAGE_KEY = "habits";

/** 还没添加过的，会显示成可以点的建议。 */
export const IDEAS = ["阅读 20 分钟", "运动半小时", "背 10 个单词", "早点睡觉", "整理书桌"];

export function loadHabits() {
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
    return saved.filter((habit) => typeof habit?.title === "string" && Array.isArray(habit.days));
  } catch {
    return [];
  }
}

/** 返回有没有保存成功。 */
export function saveHabits(habits) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(habits));
    return true;
  } catch {
    return false;
  }
}

export function toggleDay(habit, day) {
  const days = habit.days.includes(day)
    ? habit.days.filter((each) => each !== day)
    : [...habit.days, day];
  return { ...habit, days };
}

export const countDone = (habits, day) => habits.filter((habit) => habit.days.includes(day)).length;

/** 连续打卡的天数。今天还没过完，没打卡也不算中断。 */
export function streak(habit) {
  const last = habit.days.includes(today()) ? today() : addDays(today(), -1);
  let count = 0;
  while (habit.days.includes(addDays(last, -count))) count++;
  return count;
}
