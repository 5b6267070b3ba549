// ===== 先玩这里：改一个数，保存，再刷新网页 =====
const GRAVITY = 0.42; // 重力：每一步，向上的速度减少多少
const JUMP_SPEED = 14; // 踩到云时，向上的速度
const DRUM_SPEED = 25; // 踩到鼓时，向上的速度
const MOVE_SPEED = 9; // 左右最快能跑多快
const CLOUD_WIDTH = 140; // 云有多宽
const CLOUD_GAP = 105; // 上下两朵云隔多远
const DRUM_CHANCE = 0.12; // 云上有鼓的机会，0 到 1
const MOON_HEIGHT = 500; // 月亮有多少米高

// ===== 游戏世界：x = 0 是正中间，y = 0 是出发的地方，越往上越大 =====
const EDGE = 340; // 左右各能走多远
const METER = 20; // 一米是多少像素
const random = (low, high) => low + Math.random() * (high - low);
const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));
const find = (id) => document.getElementById(id);

let player, clouds, stars, sparks, camera, shake;
let playing = false;
let time = 0;

function pickKind(progress) {
  if (Math.random() < DRUM_CHANCE) return "drum";
  if (Math.random() < progress * 0.4) return "rain"; // 越高，乌云越多
  return Math.random() < 0.15 + progress * 0.4 ? "moving" : "plain";
}

function buildWorld() {
  player = { x: 0, y: 0, vx: 0, vy: 0, squash: 0, top: 0, stars: 0 };
  clouds = [];
  stars = [];
  sparks = [];
  camera = -90;
  shake = 0;
  for (let x = -360; x <= 360; x += 120) clouds.push({ x, y: 0, kind: "plain", dip: 0 });
  let x = 0;
  for (let y = 130; y < MOON_HEIGHT * METER; y += Math.max(CLOUD_GAP, 20)) {
    // 新的云离上一朵不太远，才跳得过去。
    x = random(Math.max(x - 280, 50 - EDGE), Math.min(x + 280, EDGE - 50));
    clouds.push({ x, y, kind: pickKind(y / METER / MOON_HEIGHT), dip: 0 });
    if (Math.random() < 0.45) stars.push({ x: x + random(-40, 40), y: y + 70 });
  }
}

// ===== 手感：火花和声音 =====
let audio;

function burst(x, y, color, count) {
  for (let i = 0; i < count; i++) {
    sparks.push({ x, y, vx: random(-5, 5), vy: random(-3, 5), size: random(3, 9), color });
  }
}

function chirp(from, to) {
  const now = audio.currentTime;
  const voice = new OscillatorNode(audio);
  const knob = new GainNode(audio);
  voice.frequency.setValueAtTime(from, now).exponentialRampToValueAtTime(to, now + 0.2);
  knob.gain.setValueAtTime(0.12, now).exponentialRampToValueAtTime(0.001, now + 0.25);
  voice.connect(knob).connect(audio.destination);
  voice.start();
  voice.stop(now + 0.25);
}

// ===== 规则 =====
const keys = new Set(); // 正按着的键
let pointerX = null; // 鼠标或手指的位置；用键盘时是 null

function movePlayer() {
  let wanted = 0;
  if (pointerX !== null) wanted = clamp((pointerX - player.x) * 0.12, MOVE_SPEED);
  if (keys.has("ArrowLeft")) wanted = -MOVE_SPEED;
  if (keys.has("ArrowRight")) wanted = MOVE_SPEED;
  player.vx += (wanted - player.vx) * 0.25; // 慢慢接近想要的速度
  player.vy -= GRAVITY;
  player.x = clamp(player.x + player.vx, EDGE);
  player.y += player.vy;
  player.top = Math.max(player.top, player.y);
  if (player.vy > JUMP_SPEED) burst(player.x, player.y, "#ffd95e", 2);
}

// 上一步还在云上面，这一步到了云下面，就是踩到了。
function landsOn(cloud) {
  const crossed = player.y - player.vy >= cloud.y && player.y <= cloud.y;
  const visible = cloud.y > camera - 20;
  return crossed && visible && Math.abs(player.x - cloud.x) < CLOUD_WIDTH / 2 + 18;
}

function bounce(cloud) {
  player.y = cloud.y;
  player.vy = cloud.kind === "drum" ? DRUM_SPEED : JUMP_SPEED;
  player.squash = 0.45;
  cloud.dip = 16;
  burst(player.x, player.y, "white", 10);
  chirp(220, player.vy * 40);
  if (cloud.kind === "drum") shake = 12;
  if (cloud.kind === "rain") {
    clouds = clouds.filter((other) => other !== cloud);
    burst(cloud.x, cloud.y, "#716c96", 24);
  }
}

function collect(star) {
  stars = stars.filter((other) => other !== star);
  player.stars += 1;
  burst(star.x, star.y, "#ffd95e", 18);
  chirp(900, 1800);
}

function finish(message) {
  playing = false;
  find("message").textContent = message;
  find("start").textContent = "再来一次";
  find("card").hidden = false;
  find("start").focus();
}

function applyRules() {
  movePlayer();
  const cloud = clouds.find(landsOn);
  if (cloud) bounce(cloud);
  for (const star of stars) {
    if (Math.hypot(star.x - player.x, star.y - player.y - 30) < 52) collect(star);
  }
  camera += Math.max(0, player.y - 340 - camera) * 0.15; // 镜头只往上跟
  if (player.y >= MOON_HEIGHT * METER) finish("到月亮啦！");
  if (player.y < camera - 80) finish("哎呀，掉回碗里了");
}

// 世界往前走一步，每秒 60 步。
function update() {
  time += 1;
  if (playing) applyRules();
  if (player.y >= MOON_HEIGHT * METER && time % 12 === 0) {
    burst(random(-500, 500), camera + random(200, 700), `hsl(${random(0, 360)} 100% 75%)`, 40);
  }
  player.squash *= 0.86;
  shake *= 0.88;
  for (const cloud of clouds) {
    cloud.dip *= 0.88;
    if (cloud.kind === "moving") cloud.x = Math.sin(time / 110 + cloud.y) * (EDGE - 70);
  }
  for (const spark of sparks) {
    spark.x += spark.vx;
    spark.y += spark.vy;
    spark.vy -= 0.15;
    spark.size -= 0.2;
  }
  sparks = sparks.filter((spark) => spark.size > 0);
}

// ===== 画面。canvas 和 pen 来自 art.js =====
const calm = matchMedia("(prefers-reduced-motion: reduce)"); // 有人看晃动的画面会头晕
const faraway = Array.from({ length: 110 }, () => ({
  x: random(-900, 900),
  y: random(0, 1700),
  size: random(0.4, 1.1),
}));
const zoom = () => Math.min(innerHeight / 720, innerWidth / (EDGE * 2 + 80));

// 把笔移到 (x, y)，画完再移回来。
function at(x, y, paint) {
  pen.save();
  pen.translate(x, y);
  paint();
  pen.restore();
}

// 远处的东西动得慢，画面就有了远近。
function drawScenery(progress) {
  faraway.forEach(({ x, y, size }, index) => {
    const height = ((((y - camera * size * 0.3) % 1700) + 1700) % 1700) - 80;
    const isLantern = index % 2 === 0 && Math.abs(x) > EDGE + 40;
    if (isLantern) at(x + Math.sin(time / 60 + y) * 8, height, () => art.drawLantern(size));
    else art.oval(x, height, size * 2, size * 2, "#fff9");
  });
  const moonX = Math.min(430, innerWidth / zoom() / 2 - 120) * (1 - progress);
  at(moonX, innerHeight / zoom() - 150, () => art.drawMoon(0.8 + progress));
  at(0, 150 - camera * 0.04, () => art.drawHills(1, "#7d468c"));
  at(0, 80 - camera * 0.06, () => art.drawHills(4, "#492d70"));
}

function draw() {
  const progress = Math.min(1, player.top / METER / MOON_HEIGHT);
  const scale = zoom() * devicePixelRatio;
  const inView = (thing) => thing.y > camera - 60 && thing.y < camera + innerHeight / zoom() + 60;
  pen.resetTransform();
  art.drawSky(progress);
  pen.setTransform(scale, 0, 0, -scale, canvas.width / 2, canvas.height);
  drawScenery(progress);
  pen.translate(calm.matches ? 0 : Math.sin(time * 2) * shake, -camera);
  for (const cloud of clouds.filter(inView)) {
    at(cloud.x, cloud.y, () => art.drawCloud(cloud, CLOUD_WIDTH));
  }
  for (const star of stars.filter(inView)) at(star.x, star.y, () => art.drawStar(time));
  for (const { x, y, size, color } of sparks) art.oval(x, y, size, size, color);
  at(player.x, player.y, () => art.drawTangyuan(player));
  find("height").textContent = Math.floor(progress * MOON_HEIGHT);
  find("stars").textContent = player.stars;
}

// 按真实的时间走步，游戏在快电脑和慢电脑上才一样快。
let clock = 0;
function loop(now) {
  clock = Math.max(clock, now - 100);
  for (; clock < now; clock += 1000 / 60) update();
  draw();
  requestAnimationFrame(loop);
}

// ===== 键盘、鼠标和手指 =====
function follow(event) {
  pointerX = (event.clientX - innerWidth / 2) / zoom();
}

function resize() {
  canvas.width = innerWidth * devicePixelRatio;
  canvas.height = innerHeight * devicePixelRatio;
}

addEventListener("pointerdown", follow);
addEventListener("pointermove", follow);
addEventListener("keydown", (event) => {
  keys.add(event.key);
  pointerX = null;
});
addEventListener("keyup", (event) => keys.delete(event.key));
addEventListener("blur", () => keys.clear());
addEventListener("resize", resize);

find("start").addEventListener("click", () => {
  audio ??= new AudioContext(); // 浏览器要等你点过网页，才允许出声
  if (player.top > 0) buildWorld(); // 玩过一局了，换一片新的天空
  playing = true;
  find("card").hidden = true;
});

// ===== 开始 =====
find("goal").textContent = MOON_HEIGHT;
find("start").focus();
resize();
buildWorld();
requestAnimationFrame(loop);
