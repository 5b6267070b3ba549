import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { render, screen, waitFor, within } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import type { Services } from "../host/bindings";
import { refuse } from "../test-host";
import type { ServicesApi } from "./api";
import { ServicesPanel } from "./ServicesPanel";

const baseUrl = "https://vendor.test/v1";
const unset = {
  price: null,
  inputPrice: null,
  images: null,
  contextWindow: null,
  webSearch: null,
  voice: null,
};
const picked = { ...unset, vendorId: "v", model: "qwen" };
const preset = {
  baseUrl,
  needsKey: true,
  keyUrl: null,
  abilities: ["chat" as const],
  fills: ["chat" as const],
};

/** With the vendor of that id, or with none. */
function services(vendorId?: string): Services {
  const ids = vendorId ? [vendorId] : [];
  return {
    presets: [
      { ...preset, provider: "dashscope", name: "阿里云百炼" },
      { ...preset, provider: "deepseek", name: "DeepSeek" },
    ],
    vendors: ids.map((id) => ({
      id,
      provider: "dashscope",
      name: "阿里云百炼",
      baseUrl,
      key: "saved",
    })),
    slots: [
      {
        status: { ability: "chat", state: vendorId ? "ready" : "missing", advice: null },
        models: ids.map((id) => ({
          picked: { ...picked, vendorId: id },
          checkedAt: null,
          problem: null,
          capabilities: null,
        })),
        unit: "每千 token 输出",
        defaultPrice: 1,
        defaultInputPrice: 0.2,
      },
    ],
  };
}

function start(initial: Services) {
  let now = initial;
  const api = {
    overview: async () => now,
    saveVendor: vi.fn<ServicesApi["saveVendor"]>(async (id) => {
      now = services(id);
      return now;
    }),
    removeVendor: vi.fn<ServicesApi["removeVendor"]>(async () => services()),
    setSlot: vi.fn<ServicesApi["setSlot"]>(async () => now),
    vendorModels: () => refuse("notFound", "没有列表。"),
    test: vi.fn<ServicesApi["test"]>(async () => null),
    openUrl: () => {},
  };
  render(
    <QueryClientProvider client={new QueryClient()}>
      <ServicesPanel api={api} />
    </QueryClientProvider>,
  );
  return api;
}

const press = async (name: string | RegExp, role = "button") =>
  userEvent.click(await screen.findByRole(role, { name }));
const closed = () => waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());

async function paste(label: string, text: string): Promise<void> {
  const field = (await screen.findAllByLabelText(label, { selector: "input" })).at(-1);
  await userEvent.clear(field as HTMLElement);
  await userEvent.paste(text);
}

test("one pasted key is saved once however often it is tried, and is then tested", async () => {
  const api = start(services());
  api.saveVendor.mockImplementationOnce(() => refuse("unreachable", "连不上。"));
  api.test.mockImplementation(() => refuse("invalidInput", "密钥不对。"));
  await paste("阿里云百炼 API 密钥", " sk-1 ");
  await press("保存密钥");
  await screen.findByText("连不上。");
  await press("保存密钥");
  await within(await screen.findByRole("listitem", { name: "qwen" })).findByText("密钥不对。");
  const sent = [
    api.saveVendor.mock.calls[0]?.[0],
    { provider: "dashscope", name: "阿里云百炼", baseUrl, apiKey: "sk-1" },
  ];
  expect(api.saveVendor.mock.calls).toEqual([sent, sent]);
  expect(api.test.mock.calls).toEqual([["chat", "qwen"]]);
});

test("a key typed for one vendor is not sent to another", async () => {
  const api = start(services("v"));
  await press("添加服务商");
  await paste("API 密钥", "sk-1");
  await press("服务商", "combobox");
  await press(/DeepSeek/, "option");
  await press("保存");
  await screen.findByText("请粘贴 API 密钥。");
  expect(api.saveVendor.mock.calls).toEqual([]);
});

test("editing with the key left empty keeps the saved one", async () => {
  const api = start(services("v"));
  await press("编辑");
  await paste("名称", "学校的百炼");
  await press("保存");
  await closed();
  expect(api.saveVendor.mock.calls).toEqual([
    ["v", { provider: "dashscope", name: "学校的百炼", baseUrl, apiKey: null }],
  ]);
});

test("removing a vendor says what stops working", async () => {
  const api = start(services("v"));
  await press("移除");
  const question = within(await screen.findByRole("alertdialog"));
  question.getByText(/所有人都不能再使用对话/);
  await userEvent.click(question.getByRole("button", { name: "移除" }));
  await screen.findByLabelText("阿里云百炼 API 密钥");
  expect(api.removeVendor.mock.calls).toEqual([["v"]]);
});

test("a slot refuses a repeat and a bad price, and saves what is typed in order", async () => {
  const api = start(services("v"));
  await press("选择模型");
  await press("添加模型");
  await paste("模型 ID", "qwen");
  await paste("每千 token 输出（点）", "-1");
  await press("保存");
  const problems = (await screen.findAllByRole("alert")).map((alert) => alert.textContent);
  expect(problems).toEqual(["上面已经有这个模型了。", "请填 0 或更大的数字。"]);

  await paste("模型 ID", " max ");
  await paste("每千 token 输出（点）", "０。５");
  await paste("上下文长度", "32K");
  await userEvent.click(screen.getAllByRole("button", { name: "排到第一个" })[1] as HTMLElement);
  await press("保存");
  await closed();
  expect(api.setSlot.mock.calls).toEqual([
    ["chat", [{ ...picked, model: "max", price: 0.5, contextWindow: 32_000 }, picked]],
  ]);
});
