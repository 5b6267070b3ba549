// A work that reaches its files in every usual way, and reports what it got from each.

import { readFileSync } from "node:fs";
import { type Files, png } from "./files.ts";
import { pageWith } from "./publish.ts";

const fromRepository = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url));
const FONT = "ui/node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
const TRICKY = "</script><!-- <script> $& import('./x.js') import.meta.url \u2028";

const SCRIPT = `
import "./样式.css";
import imported from "./图 甲.png?no-inline";
import InlineWorker from "./worker.js?worker&inline";
import { counter } from "./counter.js";

const $ = (selector) => document.querySelector(selector);
// Vite cannot see a name that is put together at run time.
const named = (name) => ["./素材 库", name].join("/");
const when = (target, event) => new Promise((done, fail) => {
  target.addEventListener(event, () => done(target));
  target.addEventListener("error", () => fail(new Error("not loaded")));
});
const image = (src) => when(Object.assign(new Image(), { src }), "load");
// Throws for a picture from another origin.
const width = (picture) => {
  const pen = document.createElement("canvas").getContext("2d");
  pen.drawImage(picture, 0, 0);
  pen.getImageData(0, 0, 1, 1);
  return picture.naturalWidth;
};
const background = async (element) => {
  await null;
  return width(await image(getComputedStyle(element).backgroundImage.slice(5, -2)));
};
const add = (html) => {
  const box = document.body.appendChild(document.createElement("div"));
  box.innerHTML = html;
  return box.firstChild;
};
const plays = async (audio) => (audio.readyState || (await when(audio, "loadedmetadata")), audio.duration > 0);

const ways = {
  tricky: () => ${JSON.stringify(TRICKY)},
  classic: () => window.classic,
  standardsMode: () => document.compatMode === "CSS1Compat",
  imported: async () => width(await image(imported)),
  moduleUrl: async () => width(await image(new URL("./图 乙.png?no-inline", import.meta.url))),
  lazy: async () => [(await import("./lazy.js")).next(), ++counter.value, await background($("#lazy"))],
  computedImport: async () => (await import(/* @vite-ignore */ new URL(named("关卡.js"), location.href).href)).level,
  cssUrl: () => background($("#styled")),
  cssImport: () => background($("#linked")),
  font: async () => (await document.fonts.load("12px 标题")).length,
  fontFace: async () => (await new FontFace("正文", 'url("' + named("字.woff2") + '")').load()).status,
  tag: async () => (await $("#tag").decode(), width($("#tag"))),
  srcset: async () => (await $("#set").decode(), width($("#set"))),
  source: () => plays($("audio")),
  image: async () => width(await image(named("猫 100%25.png?v=2"))),
  readBack: async () => decodeURI((await image(named("猫.png"))).src).endsWith("/素材 库/猫.png"),
  attribute: async () => {
    const picture = new Image();
    picture.setAttribute("src", named("猫.png"));
    return width(await when(picture, "load"));
  },
  innerHtml: async () => width(await when(add('<img alt="a > b" src="' + named("猫.png") + '">'), "load")),
  style: () => {
    const box = add("<p></p>");
    box.style.backgroundImage = "url('" + named("猫.png") + "')";
    return background(box);
  },
  audio: () => plays(new Audio(named("声 音.wav"))),
  fetch: async () => (await fetch(new Request(named("数据.json")))).json(),
  missing: async () => (await fetch(named("没有.json"))).status,
  xhr: async () => {
    const request = new XMLHttpRequest();
    request.open("GET", named("数据.json"));
    request.send();
    return JSON.parse((await when(request, "load")).responseText);
  },
  worker: () => new Promise((done) => (new InlineWorker().onmessage = ({ data }) => done(data))),
};
window.report = async () => {
  const found = {};
  for (const [way, get] of Object.entries(ways)) found[way] = await (async () => get())().catch(String);
  return found;
};`;

const BODY = `<link rel="stylesheet" href="./素材 库/外.css">
<script src="./素材 库/旧.js"></script>
<p id="styled">甲</p><p id="lazy">乙</p><p id="linked">丙</p>
<img id="tag" src="./素材 库/猫.png"><img id="set" srcset="./small.png 1x">
<audio preload="auto"><source src="./素材 库/声 音.wav"></audio>
<a href="./关于.html">关于</a>`;

export const RICH_WORK: Files = {
  ...pageWith(BODY, SCRIPT),
  "src/样式.css": `#styled { background: url("./图 丙.png?no-inline") }
    @font-face { font-family: 标题; src: url(./字.woff2) }`,
  "src/counter.js": "export const counter = { value: 0 };",
  "src/lazy.js": `import "./lazy.css"; import { counter } from "./counter.js";
    export const next = () => ++counter.value;`,
  "src/lazy.css": "#lazy { background: url(/small.png) }",
  "src/worker.js": "postMessage('算好了')",
  "src/图 甲.png": png(11),
  "src/图 乙.png": png(12),
  "src/图 丙.png": png(13),
  "src/字.woff2": fromRepository(FONT),
  "public/small.png": png(14),
  "public/关于.html": `<!doctype html><meta charset="utf-8"><a href="./index.html">返回</a>`,
  "public/素材 库/猫.png": png(15),
  "public/素材 库/猫 100%.png": png(16),
  "public/素材 库/字.woff2": fromRepository(FONT),
  "public/素材 库/声 音.wav": fromRepository("tests/doubles/robot/speech.wav"),
  "public/素材 库/数据.json": JSON.stringify([TRICKY]),
  "public/素材 库/旧.js": `var name = "小猫"; with (window) classic = name;`,
  "public/素材 库/关卡.js": `export { level } from "./第 一关.js";`,
  "public/素材 库/第 一关.js": `export const level = "第一关";`,
  "public/素材 库/外.css": `@import "内.css";`,
  "public/素材 库/内.css": "/* url(旧图.png) */ #linked { background: url(猫.png) }",
};

/** What its `report()` gives when all is well. A number is a picture's width. */
export const RICH_REPORT = {
  tricky: TRICKY,
  classic: "小猫",
  standardsMode: true,
  imported: 11,
  moduleUrl: 12,
  lazy: [1, 2, 14],
  computedImport: "第一关",
  cssUrl: 13,
  cssImport: 15,
  font: 1,
  fontFace: "loaded",
  tag: 15,
  srcset: 14,
  source: true,
  image: 16,
  readBack: true,
  attribute: 15,
  innerHtml: 15,
  style: 15,
  audio: true,
  fetch: [TRICKY],
  missing: 404,
  xhr: [TRICKY],
  worker: "算好了",
};
