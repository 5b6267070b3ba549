// ===== 先玩这里：改一个数，保存，再刷新网页 =====
const PETALS = 10; // 一开始有几片花瓣（1 到 24）
const BRUSH_SIZE = 3; // 笔有多粗
const FIRST_HUE = 170; // 从哪种颜色开始：0 红，60 黄，120 绿，240 蓝
const RAINBOW_SPEED = 0.7; // 颜色变得多快，0 是不变色
const SILK = 22; // 丝线拉多长，0 是没有丝线
const PAPER_COLOR = "#080618"; // 圆盘的颜色

// ===== 画布和要记住的东西 =====
const canvas = document.querySelector("#paper");
const pen = canvas.getContext("2d");
const petalSlider = document.querySelector("#petals");
const mirrorBox = document.querySelector("#mirror");
const RADIUS = canvas.width / 2;
const FULL_TURN = Math.PI * 2; // 一整圈，也就是 360 度

let strokes = []; // 画过的每一笔；一笔就是一串点
let waiting = []; // “变一朵”还没画出来的点
let hue = FIRST_HUE;
let drawing = false;
let touched = false; // 自己动手画过了吗？

// ===== 画画 =====
function drawLine(from, to, width, color) {
  pen.lineWidth = width;
  pen.strokeStyle = color;
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}

// 画一小段：一根连到更早的点的丝线，再加一条亮线。
function drawPiece(stroke, index) {
  const point = stroke[index];
  const previous = stroke[Math.max(0, index - 1)];
  const earlier = stroke[Math.max(0, index - SILK)];
  drawLine(earlier, point, 1.6, `hsl(${point.hue} 100% 60% / 0.4)`);
  drawLine(previous, point, BRUSH_SIZE, `hsl(${point.hue} 100% 72%)`);
}

// 万花筒的秘密：同一小段，把纸转一下就再画一遍。
function drawAround(stroke, index) {
  const petals = Number(petalSlider.value);
  for (let i = 0; i < petals; i++) {
    pen.save();
    pen.rotate((FULL_TURN / petals) * i);
    drawPiece(stroke, index);
    if (mirrorBox.checked) {
      pen.scale(1, -1); // 把纸翻个面
      drawPiece(stroke, index);
    }
    pen.restore();
  }
}

function addPoint(x, y) {
  const stroke = strokes.at(-1); // 最后一笔，就是正在画的这一笔
  hue += RAINBOW_SPEED;
  stroke.push({ x, y, hue });
  drawAround(stroke, stroke.length - 1);
}

// 擦干净，再把记住的每一笔重画一遍。
function redraw() {
  document.querySelector("#count").textContent = petalSlider.value;
  pen.fillStyle = PAPER_COLOR;
  pen.fillRect(-RADIUS, -RADIUS, RADIUS * 2, RADIUS * 2);
  for (const stroke of strokes) {
    for (let i = 0; i < stroke.length; i++) drawAround(stroke, i);
  }
}

function clearPaper() {
  strokes = [];
  waiting = [];
  drawing = false;
  redraw();
}

// ===== 让电脑画：一边从圆心往外走，一边左右摇摆 =====
function makeFlower() {
  clearPaper();
  strokes.push([]);
  const waves = 2 + Math.random() * 3;
  const swing = 0.2 + Math.random() * 0.25;
  for (let t = 0; t <= 1; t += 1 / 300) {
    const wave = t * waves * FULL_TURN;
    const distance = 20 + t * (RADIUS - 130) + Math.sin(wave) * 85 * Math.sqrt(t);
    const angle = Math.cos(wave) * swing;
    waiting.push({ x: Math.cos(angle) * distance, y: Math.sin(angle) * distance });
  }
}

// 每一帧只画三个点，花就慢慢开了。
function grow() {
  for (const point of waiting.splice(0, 3)) addPoint(point.x, point.y);
  requestAnimationFrame(grow);
}

// ===== 鼠标、手指和按钮 =====
// 把屏幕上的位置，换成从圆心算起的位置。
function locate(event) {
  const zoom = canvas.width / canvas.clientWidth;
  return { x: event.offsetX * zoom - RADIUS, y: event.offsetY * zoom - RADIUS };
}

canvas.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary) return; // 只跟着第一根手指
  if (!touched) clearPaper(); // 开场的那朵花给你让位
  touched = true;
  drawing = true;
  waiting = [];
  canvas.setPointerCapture(event.pointerId);
  strokes.push([]);
  const { x, y } = locate(event);
  addPoint(x, y);
});

canvas.addEventListener("pointermove", (event) => {
  if (!drawing || !event.isPrimary) return;
  const from = strokes.at(-1).at(-1);
  const to = locate(event);
  // 手动得快时，在中间补上一些点，丝线才均匀。
  const steps = Math.floor(Math.hypot(to.x - from.x, to.y - from.y) / 6);
  for (let i = 1; i <= steps; i++) {
    addPoint(from.x + ((to.x - from.x) * i) / steps, from.y + ((to.y - from.y) * i) / steps);
  }
});

canvas.addEventListener("lostpointercapture", () => {
  drawing = false;
});

document.querySelector("#magic").addEventListener("click", () => {
  touched = true;
  makeFlower();
});

document.querySelector("#undo").addEventListener("click", () => {
  strokes.pop();
  waiting = [];
  drawing = false;
  redraw();
});

document.querySelector("#save").addEventListener("click", () => {
  const link = document.createElement("a");
  link.download = "我的万花筒.png";
  link.href = canvas.toDataURL();
  link.click();
});

document.querySelector("#clear").addEventListener("click", clearPaper);
petalSlider.addEventListener("input", redraw);
mirrorBox.addEventListener("change", redraw);

// ===== 开始 =====
pen.translate(RADIUS, RADIUS); // 让 (0, 0) 落在圆心
pen.lineCap = "round";
petalSlider.value = PETALS;
makeFlower();
grow();
