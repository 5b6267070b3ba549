// 入口：把操作、规则、画面和声音接在一起。
import { draw } from "./draw.js";
import { floatText, sparkle, updateEffects } from "./effects.js";
import { createGame, jump, update } from "./game.js";
import { beep, isMuted, toggleSound } from "./sound.js";

const element = (id) => document.getElementById(id);

let game = createGame();
let best = Number(localStorage.getItem("best")) || 0;
let isRecord = false;

function showStatus() {
  element("score").textContent = game.score;
  element("best").textContent = best;
  element("sound").textContent = isMuted() ? "声音：关" : "声音：开";
}

function press() {
  if (game.state === "over") {
    game = createGame();
    isRecord = false;
    showStatus();
  }
  element("menu").hidden = true;
  if (jump(game)) beep(300, 620, 0.15);
}

function onLand(points) {
  const { planet, hero, combo, score } = game;
  sparkle(hero, planet.colors[0], combo > 0 ? 32 : 14, 170);
  const above = { x: planet.x, y: planet.y - planet.radius - 16 };
  floatText(above, combo > 0 ? `正中！+${points}` : `+${points}`);
  const pitch = 520 * 1.12 ** Math.min(combo, 10);
  beep(pitch, pitch * 1.5, 0.25);
  if (score > best) {
    best = score;
    isRecord = true;
    localStorage.setItem("best", best);
  }
  showStatus();
}

function onOver() {
  sparkle(game.hero, "#ffe27a", 40, 240);
  beep(320, 70, 0.6);
  element("heading").textContent = isRecord ? "新纪录！" : "飞远啦";
  element("message").textContent = `跳过 ${game.planet.index} 颗星球，得到 ${game.score} 分。`;
  element("start").textContent = "再来一次";
  element("menu").hidden = false;
}

element("stage").addEventListener("pointerdown", press);
element("start").addEventListener("click", press);
element("sound").addEventListener("click", (event) => {
  toggleSound();
  showStatus();
  // 用鼠标点过以后，空格键仍然用来起跳。
  if (event.detail > 0) element("sound").blur();
});
addEventListener("keydown", (event) => {
  if (!["Space", "Enter", "ArrowUp"].includes(event.code) || event.target === element("sound"))
    return;
  event.preventDefault();
  if (!event.repeat) press();
});

let lastTime = 0;
function frame(time) {
  // 按真实经过的时间前进，快慢不同的设备才一样难；切到后台的时间不算。
  const seconds = Math.min((time - lastTime) / 1000, 0.05);
  lastTime = time;
  const happened = update(game, seconds);
  if (happened?.type === "land") onLand(happened.points);
  if (happened?.type === "over") onOver();
  if (game.state === "flying") sparkle(game.hero, "#ffe27a", 1, 25);
  updateEffects(seconds);
  draw(game);
  requestAnimationFrame(frame);
}

showStatus();
requestAnimationFrame(frame);
