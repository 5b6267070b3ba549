import { expect, test } from "vitest";
import { lastProject, rememberProject } from "./lastPlace";

test("two accounts that opened the same folders each keep their own place", () => {
  const projects = ["new", "old"].map((id) => ({ id, name: id, path: id, missing: false }));
  rememberProject("local.ming", "old");
  const places = ["local.ming", "school.ming"].map((account) => lastProject(account, projects)?.id);
  expect(places).toEqual(["old", "new"]);
});
