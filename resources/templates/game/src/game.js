// 游戏规则。这里只改数据，不画图。y 越小，位置越高。
import {
  COLORS,
  FLY_SPEED,
  FLY_TIME,
  HARDEST_AT,
  HERO_RADIUS,
  PERFECT_DISTANCE,
  PLANET,
  WIDTH,
} from "./settings.js";

const between = (from, to, amount) => from + (to - from) * amount;

function createPlanet(index, x, y) {
  const difficulty = Math.min(index / HARDEST_AT, 1);
  const pick = (name) => between(PLANET.easy[name], PLANET.hard[name], difficulty);
  return {
    index,
    x,
    y,
    homeX: x,
    radius: pick("radius"),
    spin: pick("spin") * (index % 2 === 0 ? 1 : -1),
    sway: index % 3 === 2 ? pick("sway") : 0,
    angle: 0,
    bounce: 0,
    colors: COLORS[index % COLORS.length],
  };
}

/** 保证前方总有星球，并丢掉早已看不见的。 */
function refillPlanets(game) {
  while (game.planets.at(-1).index < game.planet.index + 5) {
    const last = game.planets.at(-1);
    const x = between(100, WIDTH - 100, Math.random());
    const y = last.y - between(230, 280, Math.random());
    game.planets.push(createPlanet(last.index + 1, x, y));
  }
  game.planets = game.planets.filter((planet) => planet.index > game.planet.index - 4);
}

export function createGame() {
  const home = createPlanet(0, WIDTH / 2, 0);
  const game = {
    // ready 等待出发 → flying 飞行 ⇄ standing 站在星球上 → over 结束
    state: "ready",
    score: 0,
    combo: 0,
    time: 0,
    flyTime: 0,
    cameraY: home.y,
    planet: home,
    // 第二颗星球就在正上方，所以第一跳一定成功。
    planets: [home, createPlanet(1, home.x, -250)],
    hero: { x: home.x, y: -home.radius - HERO_RADIUS, angle: -Math.PI / 2 },
  };
  refillPlanets(game);
  return game;
}

/** 返回这次有没有跳起来。 */
export function jump(game) {
  if (game.state !== "ready" && game.state !== "standing") return false;
  game.state = "flying";
  game.flyTime = 0;
  return true;
}

function land(game, planet) {
  const { hero } = game;
  const dx = hero.x - planet.x;
  const dy = hero.y - planet.y;
  const offCenter = Math.abs(dx * Math.sin(hero.angle) - dy * Math.cos(hero.angle));
  const isPerfect = game.score > 0 && offCenter <= PERFECT_DISTANCE;
  game.combo = isPerfect ? game.combo + 1 : 0;
  const points = planet.index - game.planet.index + game.combo;
  game.score += points;
  game.state = "standing";
  game.planet = planet;
  hero.angle = Math.atan2(dy, dx);
  planet.bounce = 1;
  refillPlanets(game);
  return { type: "land", points };
}

function fly(game, seconds) {
  const { hero } = game;
  hero.x += Math.cos(hero.angle) * FLY_SPEED * seconds;
  hero.y += Math.sin(hero.angle) * FLY_SPEED * seconds;
  game.flyTime += seconds;
  const reached = game.planets.find(
    (planet) =>
      planet.index > game.planet.index &&
      Math.hypot(hero.x - planet.x, hero.y - planet.y) < planet.radius + HERO_RADIUS,
  );
  if (reached) return land(game, reached);
  if (game.flyTime < FLY_TIME) return null;
  game.state = "over";
  return { type: "over" };
}

/** 让游戏前进 seconds 秒。落地或结束时返回这件事，否则返回 null。 */
export function update(game, seconds) {
  const { hero, planet } = game;
  game.time += seconds;
  game.cameraY = between(game.cameraY, planet.y, seconds * 4);
  for (const each of game.planets) {
    each.angle += each.spin * seconds;
    each.x = each.homeX + Math.sin(game.time + each.index) * each.sway;
    each.bounce = Math.max(each.bounce - seconds * 3, 0);
  }
  if (game.state === "standing") {
    hero.angle += planet.spin * seconds;
    hero.x = planet.x + Math.cos(hero.angle) * (planet.radius + HERO_RADIUS);
    hero.y = planet.y + Math.sin(hero.angle) * (planet.radius + HERO_RADIUS);
  }
  return game.state === "flying" ? fly(game, seconds) : null;
}
