// 想调整手感和难度，先改这里。长度的单位是像素，时间的单位是秒。

/** 游戏区域。屏幕更大时，多出来的地方是星空。 */
export const WIDTH = 420;
export const HEIGHT = 720;

export const HERO_RADIUS = 13;
export const FLY_SPEED = 620;
/** 飞这么久还没碰到星球，游戏就结束。 */
export const FLY_TIME = 0.9;
/** 飞行路线离球心不超过这个距离，就算“正中”。 */
export const PERFECT_DISTANCE = 16;

/** 星球会从 easy 慢慢变成 hard，到第 HARDEST_AT 颗时最难。spin 是每秒转过的弧度。 */
export const PLANET = {
  easy: { radius: 58, spin: 1.7, sway: 0 },
  hard: { radius: 32, spin: 3, sway: 60 },
};
export const HARDEST_AT = 25;

/** 每颗星球的亮色和暗色。 */
export const COLORS = [
  ["#8ff0d4", "#2a9db0"],
  ["#ffc48c", "#f0627a"],
  ["#cdb4ff", "#6c5ce0"],
  ["#9bdcff", "#3f74e0"],
  ["#ffb3d9", "#c850b0"],
];
