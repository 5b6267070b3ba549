import { beforeEach, expect, test } from "vitest";
import source from "../../public/boot-guard.js?raw";

new Function(source)();

beforeEach(() => {
  document.body.innerHTML = '<div id="root"></div><script src="/assets/index.js"></script>';
});

function throwInScript(): void {
  window.dispatchEvent(new ErrorEvent("error", { message: "SyntaxError: <b>bad</b>" }));
}

function shown(selector: string): string[] {
  return [...document.querySelectorAll(selector)].map((element) => element.textContent);
}

test("an entry script that throws leaves one Chinese page, with the cause behind 详情", () => {
  throwInScript();
  throwInScript();
  expect(shown("h1")).toEqual(["Makelore 没能启动"]);
  expect(shown("details pre")).toEqual([expect.stringContaining("SyntaxError: <b>bad</b>")]);
});

test("so does one that fails to load", () => {
  document.querySelector("script")?.dispatchEvent(new Event("error"));
  expect(shown("details pre")).toEqual([expect.stringContaining("/assets/index.js")]);
});

test("the launcher that the page came with gives way to it", () => {
  document.body.innerHTML = '<div id="root"><div data-still><h1>一念成光</h1></div></div>';
  throwInScript();
  expect(shown("h1")).toEqual(["Makelore 没能启动"]);
});

test("a running app is left alone", () => {
  document.getElementById("root")?.append("一念成光");
  throwInScript();
  expect(shown("#root")).toEqual(["一念成光"]);
});
