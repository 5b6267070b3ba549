// 这个文件是宇宙的全部定律，不管画画。
// 一个天体有位置 (x, y)、速度 (vx, vy) 和质量 mass。单位是为了好玩定的，不是米和千克。

// ===== 先玩这里：改一个数，保存，再刷新网页 =====
const G = 1000; // 引力常数：越大，吸得越紧
const FALLOFF = 2; // 引力随距离的几次方变弱；我们的宇宙是 2
const DRAG = 0; // 阻力；太空里几乎没有
const TIME_STEP = 1 / 240; // 每一步是多少秒：越小越准，也越费电脑

// 质量变成 8 倍，半径才变成 2 倍。
function radiusOf(body) {
  return 5 + 2 * Math.cbrt(body.mass);
}

// 万有引力：每两个天体都互相吸引，速度因此改变。
function attract(bodies, seconds) {
  for (let i = 0; i < bodies.length; i++) {
    for (let j = i + 1; j < bodies.length; j++) {
      const a = bodies[i];
      const b = bodies[j];
      const dx = b.x - a.x;
      const dy = b.y - a.y;
      const distance = Math.max(Math.sqrt(dx * dx + dy * dy), 1); // 不能除以 0
      const pull = (G / distance ** FALLOFF) * seconds;
      a.vx += (dx / distance) * pull * b.mass;
      a.vy += (dy / distance) * pull * b.mass;
      b.vx -= (dx / distance) * pull * a.mass;
      b.vy -= (dy / distance) * pull * a.mass;
    }
  }
}

// 惯性：照着现在的速度往前走。
function drift(bodies, seconds) {
  const kept = Math.exp(-DRAG * seconds);
  for (const body of bodies) {
    body.vx *= kept;
    body.vy *= kept;
    body.x += body.vx * seconds;
    body.y += body.vy * seconds;
  }
}

// 大的吞掉小的。位置和速度按质量取平均，总动量就不会变。
function merge(big, small) {
  const mass = big.mass + small.mass;
  for (const key of ["x", "y", "vx", "vy"]) {
    big[key] = (big[key] * big.mass + small[key] * small.mass) / mass;
  }
  big.mass = mass;
  small.mass = 0;
}

// 让碰在一起的天体合并，返回被吞掉的那些。
function collide(bodies) {
  const radii = bodies.map(radiusOf);
  for (let i = 0; i < bodies.length; i++) {
    for (let j = i + 1; j < bodies.length; j++) {
      const a = bodies[i];
      const b = bodies[j];
      const touching = (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < (radii[i] + radii[j]) ** 2;
      if (!touching || a.mass === 0 || b.mass === 0) continue;
      if (a.mass >= b.mass) merge(a, b);
      else merge(b, a);
    }
  }
  const eaten = bodies.filter((body) => body.mass === 0);
  for (const body of eaten) bodies.splice(bodies.indexOf(body), 1);
  return eaten;
}

// 宇宙往前走一步：走半步，受力，再走半步。这叫“蛙跳法”，轨道转很久也不走样。
function step(bodies, seconds = TIME_STEP) {
  drift(bodies, seconds / 2);
  attract(bodies, seconds);
  drift(bodies, seconds / 2);
  return collide(bodies);
}

// 预测未来：把宇宙抄一份，让抄的那份先跑几秒。
function predict(bodies, newcomer) {
  const ghost = { ...newcomer };
  const copy = [...bodies.map((body) => ({ ...body })), ghost];
  const path = [];
  while (path.length < 240 && ghost.mass > 0) {
    path.push({ x: ghost.x, y: ghost.y });
    step(copy, 1 / 60);
  }
  return path;
}

// 在我们的宇宙里，离 center 这么远，要多快才正好绕成一个圆？
function circleSpeed(center, distance) {
  return Math.sqrt((G * center.mass) / distance);
}

// 交给 sky.js 使用。
window.physics = { radiusOf, step, predict, circleSpeed };
