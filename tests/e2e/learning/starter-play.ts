// What the starter projects' tests and their covers' script share.
export const starterRoot = new URL("../../../resources/starter/learning/", import.meta.url);

/** Makes chance repeatable. Runs in the page. */
export function seedRandom() {
  let state = 20_260_214;
  Math.random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

declare const player: { x: number; y: number; vy: number };
declare const clouds: { x: number; y: number }[];
declare const GRAVITY: number;

/** Plays 汤圆奔月 in the page, by pointing at the highest cloud within the jump's reach. */
export function steerTangyuan() {
  setInterval(() => {
    const peak = player.y + Math.max(0, player.vy) ** 2 / (2 * GRAVITY);
    const cloud = clouds.findLast(({ y }) => y < peak - 15);
    if (cloud)
      dispatchEvent(new PointerEvent("pointermove", { clientX: innerWidth / 2 + cloud.x }));
  }, 16);
}
