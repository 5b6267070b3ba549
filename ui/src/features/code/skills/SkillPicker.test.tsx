import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Plugin } from "../../../host";
import type { Official } from "../plugins/standing";
import { agent, press, startCode } from "../test-app";

const version = { version: "1.0.0", sha256: "", bytes: 1, withdrawn: false };
const described = (id: string, name: string) => ({ id, name, summary: "简介", skills: [] });

function official(slug: string, name: string, changes: Partial<Official> = {}): Plugin {
  return {
    ...described(`official:${slug}`, name),
    source: "official",
    tools: [],
    hasData: false,
    inLibrary: true,
    latest: version,
    installed: version,
    previous: null,
    enabled: true,
    agentIds: [],
    missing: "assignment",
    ...changes,
  };
}

test("an enabled plugin can be chosen, and one that cannot work says why and is kept", async () => {
  const skillIds = ["official:off", "official:old", "official:gone"];
  const plugins: Plugin[] = [
    official("on", "已启用"),
    official("other", "没启用也没分配", { enabled: false, missing: "project" }),
    official("off", "已停用", { enabled: false, missing: "project" }),
    official("old", "旧的", { installed: { ...version, withdrawn: true }, missing: "delivery" }),
    { ...described("retained:gone", "别处的"), source: "retained", enabled: true, agentIds: ["a"] },
  ];
  const host = startCode(
    { agents: [{ ...agent, skillIds, instructions: "写注释" }] },
    {},
    { "plugins.board": { plugins, loading: false, problems: [], changedKey: null } },
  );
  await press("项目设置", "link");
  await press("编辑 小码");
  await press(/已启用/, "checkbox");
  const choices = screen.getAllByRole("checkbox").map((box) => box.closest("label")?.textContent);
  expect(choices.map((text) => text?.replace(/，.*/, ""))).toEqual([
    "已启用插件简介",
    "已停用插件不可用还没有在项目中启用",
    "旧的插件不可用本机的版本已下架",
    "别处的插件不可用在服务器上找不到这个插件",
  ]);
  await press("确定");
  await press("保存项目配置");
  expect(host.calls("projects.saveAgents")).toMatchObject([
    { save: [{ skillIds: [...skillIds, "official:on"] }] },
  ]);
});
