// 火花和飘字。它们只为好看，不影响规则。
let effects = [];

export function sparkle({ x, y }, color, count, speed) {
  for (let i = 0; i < count; i++) {
    const angle = Math.random() * Math.PI * 2;
    const push = speed * (0.3 + Math.random());
    effects.push({
      x,
      y,
      vx: Math.cos(angle) * push,
      vy: Math.sin(angle) * push,
      life: 0.6,
      color,
    });
  }
}

export function floatText({ x, y }, text) {
  effects.push({ x, y, vx: 0, vy: -45, life: 1.1, color: "#fff3c4", text });
}

export function updateEffects(seconds) {
  for (const effect of effects) {
    effect.x += effect.vx * seconds;
    effect.y += effect.vy * seconds;
    effect.life -= seconds;
  }
  effects = effects.filter((effect) => effect.life > 0);
}

export function drawEffects(pen) {
  pen.font = "bold 24px system-ui, sans-serif";
  pen.textAlign = "center";
  for (const { x, y, life, color, text } of effects) {
    pen.globalAlpha = Math.min(life * 2, 1);
    pen.fillStyle = color;
    if (text) {
      pen.fillText(text, x, y);
    } else {
      pen.beginPath();
      pen.arc(x, y, life * 8, 0, Math.PI * 2);
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
}
