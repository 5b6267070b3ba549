// 把数据显示到页面上。这里不改数据，有操作就交给 actions。
import { lastSevenDays, toDate, today } from "./days.js";
import { countDone, IDEAS, streak } from "./habits.js";

export const element = (id) => document.getElementById(id);

const copyTemplate = (id) => element(id).content.firstElementChild.cloneNode(true);
const progress = (habits, day) => countDone(habits, day) / Math.max(habits.length, 1);
const dateText = (day) =>
  toDate(day).toLocaleDateString("zh-CN", { month: "long", day: "numeric" });

function cheer(done, total) {
  if (done === 0) return "每天一点点";
  return done === total ? "全部完成，真棒！" : `还差 ${total - done} 件，加油`;
}

function dayButton(habits, day, chosenDay, actions) {
  const button = copyTemplate("day");
  const date = toDate(day);
  button.id = `day-${day}`;
  button.querySelector("small").textContent =
    day === today() ? "今天" : "日一二三四五六"[date.getDay()];
  button.querySelector("b").textContent = date.getDate();
  button.style.setProperty("--progress", progress(habits, day));
  button.setAttribute("aria-label", `${dateText(day)}，完成 ${countDone(habits, day)} 件`);
  button.setAttribute("aria-pressed", day === chosenDay);
  button.addEventListener("click", () => actions.chooseDay(day));
  return button;
}

function habitRow(habit, index, day, actions) {
  const row = copyTemplate("habit");
  row.querySelector("b").textContent = habit.title;
  row.querySelector("small").textContent =
    habit.days.length === 0
      ? "点一下，完成第一次打卡"
      : `连续 ${streak(habit)} 天 · 累计 ${habit.days.length} 天`;
  const box = row.querySelector("input");
  box.id = `habit-${index}`;
  box.checked = habit.days.includes(day);
  box.addEventListener("change", () => actions.toggle(habit));
  const remove = row.querySelector("button");
  remove.setAttribute("aria-label", `删除“${habit.title}”`);
  remove.addEventListener("click", () => actions.remove(habit));
  return row;
}

function ideaButton(title, actions) {
  const button = document.createElement("button");
  button.textContent = `+ ${title}`;
  button.addEventListener("click", () => actions.add(title));
  return button;
}

export function render(habits, day, actions) {
  const focusedId = document.activeElement?.id;
  const done = countDone(habits, day);
  element("date").textContent = `${dateText(day)} · ${day === today() ? "今天" : "补打卡"}`;
  element("cheer").textContent = cheer(done, habits.length);
  element("count").textContent = `${done}/${habits.length}`;
  element("ring").style.setProperty("--progress", progress(habits, day));
  element("week").replaceChildren(
    ...lastSevenDays().map((each) => dayButton(habits, each, day, actions)),
  );
  element("habits").replaceChildren(
    ...habits.map((habit, index) => habitRow(habit, index, day, actions)),
  );
  element("empty").hidden = habits.length > 0;
  const unused = IDEAS.filter((title) => !habits.some((habit) => habit.title === title));
  const ideas = habits.length < 3 ? unused : [];
  element("ideas").replaceChildren(...ideas.map((title) => ideaButton(title, actions)));
  // 列表是重新生成的，要把焦点放回去，用键盘的人才能接着操作。
  if (focusedId) element(focusedId)?.focus();
}
