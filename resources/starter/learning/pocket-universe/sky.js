// 这个文件负责摆放天体、画画和操作，定律在 physics.js 里。

// ===== 先玩这里：改一个数，保存，再刷新网页 =====
const SUN_MASS = 3000; // 太阳的质量
const PLANET_MASS = 2; // 你发射的行星的质量
const LAUNCH_BOOST = 1; // 行星的初速度是“正好绕圆”的几倍
const TRAIL_LENGTH = 150; // 尾巴有多长
const STAR_MASS = 500; // 质量达到这么多，就画成恒星

const random = (low, high) => low + Math.random() * (high - low);
const find = (id) => document.getElementById(id);

function makeBody(x, y, vx, vy, mass, hue = random(0, 360)) {
  return { x, y, vx, vy, mass, hue, trail: [] };
}

// 做一颗绕着 center 转的行星。速度的方向，和它们的连线垂直。
function orbiting(center, distance, mass, hue, angle = random(0, Math.PI * 2)) {
  const speed = physics.circleSpeed(center, distance) * LAUNCH_BOOST;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [x, y] = [center.x + cos * distance, center.y + sin * distance];
  return makeBody(x, y, center.vx - sin * speed, center.vy + cos * speed, mass, hue);
}

// ===== 几个现成的宇宙 =====
function solarSystem() {
  const sun = makeBody(0, 0, 0, 0, SUN_MASS, 38);
  return [
    sun,
    orbiting(sun, 80, 0.2, 20, 0),
    orbiting(sun, 125, 1, 150, 2),
    orbiting(sun, 180, 2, 200, 4.5),
    orbiting(sun, 240, 1, 345, 0.5),
    orbiting(sun, 320, 5, 265, 3.5),
  ];
}

function twinStars() {
  const speed = physics.circleSpeed({ mass: SUN_MASS / 2 }, 260);
  return [
    makeBody(-65, 0, 0, -speed, SUN_MASS / 2, 25),
    makeBody(65, 0, 0, speed, SUN_MASS / 2, 200),
    orbiting({ x: 0, y: 0, vx: 0, vy: 0, mass: SUN_MASS }, 320, 2, 140),
  ];
}

// 三颗一样重的星，位置和速度恰到好处时，会沿着一个 8 字互相追逐。
function figureEight() {
  const size = 280;
  const speed = physics.circleSpeed({ mass: SUN_MASS }, size);
  const [x, y] = [0.970004 * size, -0.243088 * size];
  const [vx, vy] = [0.466204 * speed, 0.432366 * speed];
  return [
    makeBody(x, y, vx, vy, SUN_MASS, 38),
    makeBody(-x, -y, vx, vy, SUN_MASS, 195),
    makeBody(0, 0, -2 * vx, -2 * vy, SUN_MASS, 330),
  ];
}

function stardust() {
  const sun = makeBody(0, 0, 0, 0, SUN_MASS, 38);
  return [sun, ...Array.from({ length: 40 }, () => orbiting(sun, random(80, 330), 0.5))];
}

const SCENES = [
  { name: "小太阳系", build: solarSystem },
  { name: "双星", build: twinStars },
  { name: "三体", build: figureEight },
  { name: "星尘", build: stardust },
];

// ===== 时间流动 =====
let bodies, ripples, crashes;
let paused = false;
let aim = null; // 正在瞄准、还没发射的天体
let owed = 0; // 还有多少秒没算
let sinceTrail = 0; // 离上次记下位置过了多少秒

function update(seconds) {
  for (owed += seconds; owed >= TIME_STEP; owed -= TIME_STEP) {
    for (const { x, y, hue } of physics.step(bodies)) {
      ripples.push({ x, y, hue, age: 0 });
      crashes += 1;
    }
    sinceTrail += TIME_STEP;
    if (sinceTrail < 1 / 45) continue;
    sinceTrail = 0;
    for (const body of bodies) {
      body.trail.push({ x: body.x, y: body.y });
      if (body.trail.length > TRAIL_LENGTH) body.trail.shift();
    }
  }
  for (const ripple of ripples) ripple.age += seconds;
  ripples = ripples.filter((ripple) => ripple.age < 1);
  bodies = bodies.filter((body) => Math.hypot(body.x, body.y) < 4000); // 飞远的就不算了
}

// ===== 画面 =====
const canvas = find("sky");
const pen = canvas.getContext("2d");
const backdrop = Array.from({ length: 260 }, () => [random(-1100, 900), random(-800, 800)]);
const zoom = () => Math.min(innerWidth, innerHeight) / 720;
const centerX = () => innerWidth * (innerWidth > innerHeight * 1.4 ? 0.62 : 0.5);

function disc(x, y, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, Math.PI * 2);
  pen.fill();
}

function line(points, width, color) {
  pen.lineWidth = width;
  pen.strokeStyle = color;
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  pen.stroke();
}

// 尾巴分成小段来画，越旧的越细、越淡。
function drawTrail({ trail, hue }) {
  for (let i = 0; i < trail.length; i += 8) {
    const fresh = (i + 1) / trail.length;
    line(trail.slice(i, i + 9), 1 + fresh * 4, `hsl(${hue} 90% 65% / ${fresh * 0.8})`);
  }
}

function drawBody(body) {
  const { x, y, hue } = body;
  const radius = physics.radiusOf(body);
  const isStar = body.mass >= STAR_MASS;
  const reach = radius * (isStar ? 4 : 3);
  const halo = pen.createRadialGradient(x, y, radius / 2, x, y, reach);
  halo.addColorStop(0, `hsl(${hue} 100% 62% / ${isStar ? 0.9 : 0.5})`);
  halo.addColorStop(0.35, `hsl(${hue} 100% 58% / 0.2)`);
  halo.addColorStop(1, `hsl(${hue} 100% 55% / 0)`);
  disc(x, y, reach, halo);
  disc(x, y, radius, `hsl(${hue} 100% ${isStar ? 80 : 68}%)`);
  if (isStar) disc(x, y, radius * 0.82, `hsl(${hue} 100% 92%)`);
  else disc(x - radius * 0.3, y - radius * 0.3, radius * 0.35, "#fff9");
}

function drawAim() {
  pen.setLineDash([5, 9]);
  line(physics.predict(bodies, aim), 2, "#fffa");
  pen.setLineDash([]);
  const tip = { x: aim.x + aim.vx, y: aim.y + aim.vy };
  line([aim, tip], 3, "#ffd27a");
  disc(tip.x, tip.y, 5, "#ffd27a");
  drawBody(aim);
}

function draw() {
  const ratio = devicePixelRatio;
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(zoom() * ratio, 0, 0, zoom() * ratio, centerX() * ratio, canvas.height / 2);
  backdrop.forEach(([x, y], index) => {
    disc(x, y, 0.6 + (index % 4) * 0.3, "#cfe6ff90");
  });
  bodies.forEach(drawTrail);
  bodies.forEach(drawBody);
  for (const { x, y, hue, age } of ripples) {
    disc(x, y, 10 + Math.sqrt(age) * 55, `hsl(${hue} 100% 80% / ${(1 - age) * 0.5})`);
  }
  if (aim) drawAim();
  find("count").textContent = bodies.length;
  find("crashes").textContent = crashes;
}

let lastTime = 0;
function loop(now) {
  if (!paused && !aim) update(Math.min(now - lastTime, 50) / 1000); // 瞄准时，宇宙等着你
  lastTime = now;
  draw();
  requestAnimationFrame(loop);
}

// ===== 操作 =====
function locate(event) {
  return { x: (event.clientX - centerX()) / zoom(), y: (event.clientY - innerHeight / 2) / zoom() };
}

canvas.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  const { x, y } = locate(event);
  aim = makeBody(x, y, 0, 0, find("heavy").checked ? SUN_MASS / 2 : PLANET_MASS);
  canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
  if (!aim || !event.isPrimary) return;
  const { x, y } = locate(event);
  aim.vx = x - aim.x; // 拖得越远，飞得越快
  aim.vy = y - aim.y;
});

canvas.addEventListener("pointerup", () => {
  if (aim) bodies.push(aim);
  aim = null;
});

canvas.addEventListener("pointercancel", () => {
  aim = null;
});

find("orbit").addEventListener("click", () => {
  const [heaviest] = [...bodies].sort((a, b) => b.mass - a.mass);
  const center = heaviest ?? makeBody(0, 0, 0, 0, PLANET_MASS);
  bodies.push(orbiting(center, random(90, 330), PLANET_MASS));
});

find("pause").addEventListener("click", () => {
  paused = !paused;
  find("pause").textContent = paused ? "继续" : "暂停";
});

for (const scene of SCENES) {
  const button = document.createElement("button");
  button.textContent = scene.name;
  button.addEventListener("click", () => {
    bodies = scene.build();
    ripples = [];
    crashes = 0;
    for (const other of find("scenes").children) {
      other.setAttribute("aria-pressed", other === button);
    }
  });
  find("scenes").append(button);
}

function resize() {
  canvas.width = innerWidth * devicePixelRatio;
  canvas.height = innerHeight * devicePixelRatio;
}

// ===== 开始 =====
addEventListener("resize", resize);
resize();
find("scenes").firstElementChild.click();
requestAnimationFrame(loop);
