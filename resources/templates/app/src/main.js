// 入口：每次操作都是“改数据 → 保存 → 重画”。
import { today } from "./days.js";
import { loadHabits, saveHabits, toggleDay } from "./habits.js";
import { element, render } from "./view.js";

let habits = loadHabits();
/** 正在补打卡的那一天；null 表示今天。 */
let pastDay = null;
/** 删除之前的列表，用来撤销。 */
let beforeRemoval = null;

const shownDay = () => pastDay ?? today();

function show(notice = "") {
  element("notice").textContent = notice;
  element("undo").hidden = beforeRemoval === null;
  render(habits, shownDay(), actions);
}

function change(next, { notice = "", canUndo = false } = {}) {
  beforeRemoval = canUndo ? habits : null;
  habits = next;
  show(saveHabits(habits) ? notice : "没能保存，请删掉一些不用的习惯再试。");
}

const actions = {
  chooseDay(day) {
    pastDay = day === today() ? null : day;
    show();
  },
  add(title) {
    if (title === "") return show("先写下习惯的名字，再点“添加”。");
    if (habits.some((habit) => habit.title === title)) return show("已经有这个习惯了，换一个吧。");
    change([...habits, { title, days: [] }]);
    if (element("title").value.trim() === title) element("title").value = "";
  },
  toggle(habit) {
    change(habits.map((each) => (each === habit ? toggleDay(habit, shownDay()) : each)));
  },
  remove(habit) {
    const rest = habits.filter((each) => each !== habit);
    change(rest, { notice: `已删除“${habit.title}”和它的打卡记录。`, canUndo: true });
    element("undo").focus();
  },
};

element("add").addEventListener("submit", (event) => {
  event.preventDefault();
  actions.add(element("title").value.trim());
});
element("title").addEventListener("keydown", (event) => {
  // 输入法选字时按的回车不算提交。
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});
element("undo").addEventListener("click", () => change(beforeRemoval));
// 另一个标签页改了数据。
addEventListener("storage", () => {
  habits = loadHabits();
  beforeRemoval = null;
  show();
});
// 回到页面时，可能已经是新的一天。
document.addEventListener("visibilitychange", () => show());

show();
