// 这个文件只管画画，游戏规则在 game.js 里。
// ===== 先玩这里 =====
const SKIN_COLOR = "#fffdf6"; // 汤圆的颜色
const CHEEK_COLOR = "#ffa9b5"; // 腮红的颜色

const canvas = document.querySelector("#sky");
const pen = canvas.getContext("2d");

// 画一个椭圆。这里的东西差不多都是椭圆拼出来的。
function oval(x, y, width, height, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.ellipse(x, y, width, height, 0, 0, Math.PI * 2);
  pen.fill();
}

function glow(radius, color) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, `${color}90`);
  light.addColorStop(1, `${color}00`);
  oval(0, 0, radius, radius, light);
}

// 下面每样东西都画在 (0, 0) 附近，y 越大越靠上。
function drawTangyuan(player) {
  pen.rotate(-player.vx * 0.025);
  pen.scale(1 + player.squash, 1 - player.squash); // 踩到云就压扁，再弹回来
  oval(0, 30, 35, 32, SKIN_COLOR);
  for (const side of [-1, 1]) {
    oval(side * 12, 34, 4, 5.5, "#3b2545");
    oval(side * 12 + 1, 36, 1.5, 1.5, "white");
    oval(side * 22, 25, 6.5, 4, CHEEK_COLOR);
  }
  oval(0, 23, 4.5, player.vy < 0 ? 6 : 3.5, "#d9485a"); // 往下掉时张大嘴
}

function drawCloud(cloud, width) {
  const colors = { plain: "#ffe6ef", drum: "#ffe6ef", moving: "#a8e9ff", rain: "#716c96" };
  const color = colors[cloud.kind];
  pen.translate(0, -cloud.dip);
  oval(0, -25, width / 2, 15, "#37235e40");
  oval(0, -19, width / 2, 15, color);
  oval(-width * 0.2, -9, width * 0.18, 16, color);
  oval(width * 0.12, -7, width * 0.23, 20, color);
  if (cloud.kind === "drum") {
    oval(0, 8, 32, 19, "#e5414a");
    oval(0, 20, 28, 8, "#ffe2a1");
    for (const x of [-20, -7, 7, 20]) oval(x, 5, 2.2, 2.2, "#ffd95e");
  }
}

function drawStar(time) {
  glow(42, "#ffd95e");
  pen.rotate(Math.sin(time / 20) * 0.25);
  pen.fillStyle = "#ffd95e";
  pen.beginPath();
  for (let i = 0; i < 10; i++) {
    const radius = i % 2 === 0 ? 19 : 9; // 一个尖角，一个凹角
    pen.lineTo(Math.sin((i * Math.PI) / 5) * radius, Math.cos((i * Math.PI) / 5) * radius);
  }
  pen.fill();
}

function drawLantern(size) {
  pen.scale(size, size);
  glow(65, "#ff9448");
  oval(0, -30, 2.5, 12, "#ffc65c");
  pen.fillRect(-9, -21, 18, 42);
  oval(0, 0, 23, 18, "#ec4c48");
  oval(0, 0, 15, 18, "#ff7a50");
  oval(0, 0, 6, 18, "#ffb265");
}

function drawMoon(size) {
  pen.scale(size, size);
  glow(210, "#ffe9a8");
  oval(0, 0, 100, 100, "#fff1bd");
  // 月亮上的影子是一只玉兔。
  const shade = "#f0d68f";
  oval(14, -34, 38, 28, shade);
  oval(-22, -4, 22, 19, shade);
  oval(-26, 32, 7, 25, shade);
  oval(-9, 29, 7, 24, shade);
  oval(54, -38, 10, 10, shade);
  oval(-30, -1, 3, 3, "#d9485a");
}

// progress 从 0 到 1：飞得越高，晚霞就越像深夜。
function drawSky(progress) {
  const colors = pen.createLinearGradient(0, 0, 0, canvas.height);
  colors.addColorStop(0, `hsl(245 55% ${24 - progress * 16}%)`);
  colors.addColorStop(0.6, `hsl(${285 - progress * 40} 42% ${42 - progress * 24}%)`);
  colors.addColorStop(1, `hsl(${375 - progress * 110} 75% ${70 - progress * 40}%)`);
  pen.fillStyle = colors;
  pen.fillRect(0, 0, canvas.width, canvas.height);
}

function drawHills(seed, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.moveTo(-1500, -200);
  for (let x = -1500; x <= 1500; x += 10) {
    pen.lineTo(x, Math.sin(x / 130 + seed) * 38 + Math.sin(x / 53 + seed * 3) * 14);
  }
  pen.lineTo(1500, -200);
  pen.fill();
}

// 交给 game.js 使用。
window.art = {
  oval,
  drawTangyuan,
  drawCloud,
  drawStar,
  drawLantern,
  drawMoon,
  drawSky,
  drawHills,
};
