import { expect, test } from "vitest";
import { compare } from "./compare";

function check(before: string, after: string, expected: string[][] | undefined): void {
  const runs = compare(before, after)?.map((lines) =>
    lines.map(({ numbers, kind, text }) => `${numbers.join("/")} ${kind} ${text}`),
  );
  expect(runs).toEqual(expected);
}

test("lines keep their numbers on both sides", () => {
  check("a\n-b", "a\n+c\nd", [["1/1 same a", "2/ removed -b", "/2 added +c", "/3 added d"]]);
  check("", "a\n", [["/1 added a"]]);
});

test("line ends are no change", () => check("a\r\nb", "a\nb\n", []));

test("a rewritten file is not compared", () =>
  check("a\n".repeat(1001), "b\n".repeat(1001), undefined));
