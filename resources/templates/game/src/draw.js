// 把游戏画到画布上。天空的底色在 style.css 里。
import { drawEffects } from "./effects.js";
import { HEIGHT, HERO_RADIUS, WIDTH } from "./settings.js";

const canvas = document.querySelector("#stage");
const pen = canvas.getContext("2d");
const stars = Array.from({ length: 110 }, () => ({
  x: Math.random(),
  y: Math.random(),
  depth: 0.3 + Math.random() * 0.7,
}));

function circle(x, y, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, Math.PI * 2);
  pen.fill();
}

function glow(radius, color) {
  const fade = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  fade.addColorStop(0, `${color}88`);
  fade.addColorStop(1, `${color}00`);
  circle(0, 0, radius, fade);
}

function drawStars(game, scale) {
  for (const { x, y, depth } of stars) {
    // 近处的星星移动得快，看起来就有了远近。
    const top = (y - (game.cameraY / HEIGHT) * depth * 0.4) % 1;
    pen.globalAlpha = depth * (0.65 + 0.35 * Math.sin(game.time * 2 + x * 90));
    circle(x * canvas.width, top * canvas.height, depth * 1.6 * scale, "#ffffff");
  }
  pen.globalAlpha = 1;
}

function drawPlanet({ index, x, y, radius, angle, bounce, colors: [light, dark] }) {
  const size = radius * (1 + Math.sin(bounce * Math.PI * 2) * bounce * 0.12);
  pen.save();
  pen.translate(x, y);
  glow(size * 2, dark);
  const shade = pen.createLinearGradient(-size, -size, size * 0.7, size);
  shade.addColorStop(0.15, light);
  shade.addColorStop(1, dark);
  circle(0, 0, size, shade);
  pen.save();
  pen.rotate(angle);
  circle(size * 0.45, -size * 0.3, size * 0.22, "#1b164022");
  circle(-size * 0.4, size * 0.38, size * 0.16, "#1b164022");
  circle(-size * 0.35, -size * 0.5, size * 0.1, "#ffffff44");
  pen.restore();
  if (index % 3 === 1) {
    pen.strokeStyle = "#ffffff88";
    pen.lineWidth = 4;
    pen.beginPath();
    pen.ellipse(0, 0, size * 1.45, size * 0.34, -0.35, -0.8, Math.PI + 0.8);
    pen.stroke();
  }
  pen.restore();
}

function drawHero({ hero, state, time }) {
  pen.save();
  pen.translate(hero.x, hero.y);
  // 转过来以后，“上”就是起跳的方向。
  pen.rotate(hero.angle + Math.PI / 2);
  if (state === "flying") {
    pen.scale(0.88, 1.18);
  } else {
    for (let i = 1; i <= 5; i++) circle(0, -20 - i * 16, 3.4 - i * 0.35, "#fff3c4aa");
  }
  glow(HERO_RADIUS * 2.6, "#ffe27a");
  const isBlinking = time % 3 > 2.85;
  circle(0, 0, HERO_RADIUS, "#ffe27a");
  for (const side of [-1, 1]) {
    circle(side * 8, -11, 4.5, "#ffe27a");
    circle(side * 4.5, -2, isBlinking ? 0.7 : 2, "#3a2a4d");
    circle(side * 8, 3, 2.4, "#ff9d8a");
  }
  pen.restore();
}

export function draw(game) {
  const density = Math.min(devicePixelRatio, 2);
  const width = Math.round(canvas.clientWidth * density);
  const height = Math.round(canvas.clientHeight * density);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const scale = Math.min(width / WIDTH, height / HEIGHT);

  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  drawStars(game, scale);
  // 镜头：左右居中，脚下的星球在屏幕偏下的位置。
  pen.translate(width / 2, height * 0.76);
  pen.scale(scale, scale);
  pen.translate(-WIDTH / 2, -game.cameraY);
  for (const planet of game.planets) {
    if (game.state !== "ready" || planet === game.planet) drawPlanet(planet);
  }
  drawEffects(pen);
  if (game.state !== "over") drawHero(game);
}
