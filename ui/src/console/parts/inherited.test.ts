import { expect, test } from "vitest";
import type { Department, Person, Tenant } from "../contract";
import { inheritedAllowance, inheritedSwitch, serverSwitches } from "./inherited";

const tenant: Tenant = { id: "t", name: "学校", period: "week", allowanceEach: 50, people: 1 };
const ofClass: Department = {
  id: "c",
  name: "一班",
  switches: { canvas: true },
  allowanceEach: 0,
  allowance: null,
  members: 1,
  used: 0,
};

test("the server's switches show only where nothing overrides them", () => {
  const modules = { code: false, canvas: true, robot: false, learning: true };
  const person = { departmentId: "c", switches: { code: false }, modules } as Person;
  expect(serverSwitches(person, [ofClass])).toEqual({ robot: false, learning: true });
});

test("a switch that is left alone says what it follows", () => {
  expect(inheritedSwitch("code", { code: false }, { code: true })).toBe("跟随班级（关闭）");
  expect(inheritedSwitch("code", {}, { code: true })).toBe("默认（开通）");
  expect(inheritedSwitch("code", {}, {})).toBe("默认");
});

test("so does an allowance, and the tenant's is for students only", () => {
  expect(inheritedAllowance("student", ofClass, tenant)).toBe("跟随班级（0 点）");
  expect(inheritedAllowance("student", undefined, tenant)).toBe("默认（50 点）");
  expect(inheritedAllowance("teacher", undefined, tenant)).toBe("默认（不限）");
});
