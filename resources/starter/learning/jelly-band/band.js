// ===== 先玩这里：改一改，保存，再刷新网页 =====
const TEMPO = 112; // 每分钟多少拍（60 到 200）
const WAVE = "triangle"; // 嗓音：sine 温柔，triangle 清亮，square 像游戏机
const BASE_PITCH = 262; // “哆”每秒振动多少次，越大声音越高
const NOTE_LENGTH = 0.5; // 一个音响多少秒

// 乐队成员。note 是比“哆”高几个半音；有 drum 的是鼓手。
const BAND = [
  { name: "高音哆", color: "#ff7b9c", note: 12 },
  { name: "啦", color: "#ff9f5a", note: 9 },
  { name: "嗦", color: "#ffd04d", note: 7 },
  { name: "咪", color: "#9bdc65", note: 4 },
  { name: "来", color: "#4fd8bd", note: 2 },
  { name: "哆", color: "#5ebcff", note: 0 },
  { name: "嚓", color: "#a9a0ff", drum: "hat" },
  { name: "咚", color: "#e592f5", drum: "kick" },
];

// 乐谱。一行对应一位成员，x 是唱，点是休息。
const SONG = [
  "......x.x.......",
  ".....x....x.....",
  "...x....x..x....",
  "..x...x.....x...",
  ".............x..",
  "x...x...x.....x.",
  "..x...x...x...xx",
  "x...x...x..xx...",
];

// ===== 声音：没有录音，每个音都是现场算出来的 =====
let audio; // 浏览器要等你点过网页，才允许出声

function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
}

// 在 time 这一刻响一声，音高从 from 滑到 to。
function beep(time, { wave, from, to, length, volume }) {
  const voice = new OscillatorNode(audio, { type: wave }); // 它负责振动
  const knob = new GainNode(audio, { gain: 0 }); // 它是音量旋钮
  voice.frequency.setValueAtTime(from, time);
  voice.frequency.exponentialRampToValueAtTime(to, time + length);
  knob.gain.setValueAtTime(0, time);
  knob.gain.linearRampToValueAtTime(volume, time + 0.005);
  knob.gain.exponentialRampToValueAtTime(0.001, time + length);
  voice.connect(knob).connect(audio.destination);
  voice.start(time);
  voice.stop(time + length);
}

function sing(member, time) {
  if (member.drum === "kick") {
    beep(time, { wave: "sine", from: 170, to: 35, length: 0.25, volume: 0.35 });
  } else if (member.drum === "hat") {
    beep(time, { wave: "square", from: 7000, to: 3000, length: 0.05, volume: 0.04 });
  } else {
    // 每升高 12 个半音，振动就快一倍。
    const pitch = BASE_PITCH * 2 ** (member.note / 12);
    beep(time, { wave: WAVE, from: pitch, to: pitch, length: NOTE_LENGTH, volume: 0.12 });
  }
}

// ===== 舞台和格子 =====
const STEPS = Math.max(...SONG.map((line) => line.length)); // 一行有几格
const playButton = document.querySelector("#play");
const tempoSlider = document.querySelector("#tempo");

// 做一个网页元素，放进 parent 里。
function add(parent, tag, className = "") {
  const element = document.createElement(tag);
  element.className = className;
  parent.append(element);
  return element;
}

function dance(member) {
  member.jelly.animate({ scale: ["1.2 0.75", "0.88 1.25", "1.08 0.92", "1 1"] }, 380);
  member.mouth.animate({ height: ["1.8em", "1.8em", "0.6em"] }, 380);
}

function solo(member) {
  wakeAudio();
  sing(member, audio.currentTime);
  dance(member);
}

function isOn(cell) {
  return cell.getAttribute("aria-pressed") === "true";
}

// 把格子写回成文字的乐谱。
function showScore() {
  const lines = BAND.map((member) => member.cells.map((cell) => (isOn(cell) ? "x" : ".")).join(""));
  document.querySelector("#score").textContent = `const SONG = ${JSON.stringify(lines, null, 2)};`;
}

// 每一格都问一问 rule：该不该亮？
function fillGrid(rule) {
  BAND.forEach((member, row) => {
    member.cells.forEach((cell, step) => {
      cell.setAttribute("aria-pressed", rule(row, step));
    });
  });
  showScore();
}

function join(member, row) {
  member.jelly = add(document.querySelector("#stage"), "button", "jelly");
  member.jelly.style.setProperty("--color", member.color);
  member.jelly.setAttribute("aria-label", member.name);
  member.jelly.addEventListener("click", () => solo(member));
  member.mouth = add(member.jelly, "span", "mouth");

  const line = add(document.querySelector("#grid"), "div", "row");
  line.style.setProperty("--color", member.color);
  add(line, "b").textContent = `${row + 1} ${member.name}`;
  member.cells = [];
  for (let step = 0; step < STEPS; step++) {
    const cell = add(line, "button", "cell");
    cell.setAttribute("aria-label", `${member.name} 第 ${step + 1} 格`);
    cell.addEventListener("click", () => {
      cell.setAttribute("aria-pressed", !isOn(cell));
      if (isOn(cell)) solo(member);
      showScore();
    });
    member.cells.push(cell);
  }
}

// ===== 指挥：一格一格往前走 =====
let playing = false;
let nextStep = 0;
let nextTime = 0;

function showStep(step) {
  for (const member of BAND) {
    member.cells.forEach((cell, index) => {
      cell.classList.toggle("now", playing && index === step);
    });
    if (playing && isOn(member.cells[step])) dance(member);
  }
}

// 提前 0.1 秒把下一格约好，电脑忙的时候拍子也不会乱。
function conduct() {
  if (!playing || nextTime > audio.currentTime + 0.1) return;
  nextTime = Math.max(nextTime, audio.currentTime);
  for (const member of BAND) {
    if (isOn(member.cells[nextStep])) sing(member, nextTime);
  }
  setTimeout(showStep, (nextTime - audio.currentTime) * 1000, nextStep);
  nextTime += 60 / tempoSlider.value / 2; // 一格是半拍
  nextStep = (nextStep + 1) % STEPS;
}

playButton.addEventListener("click", () => {
  wakeAudio();
  playing = !playing;
  playButton.textContent = playing ? "停止" : "播放";
  nextStep = 0;
  if (!playing) showStep(0);
});

document.querySelector("#shuffle").addEventListener("click", () => {
  fillGrid((row, step) => {
    if (BAND[row].drum === "kick") return step % 4 === 0; // 大鼓稳住节奏
    return Math.random() < 0.18;
  });
});

document.querySelector("#clear").addEventListener("click", () => fillGrid(() => false));

document.addEventListener("keydown", (event) => {
  const member = BAND[Number(event.key) - 1];
  if (member && !event.repeat) solo(member);
});

// ===== 开始 =====
BAND.forEach(join);
fillGrid((row, step) => SONG[row]?.[step] === "x");
tempoSlider.value = TEMPO;
setInterval(conduct, 25);
