import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { type ReactNode, useRef } from "react";
import { expect, test, vi } from "vitest";
import { fakeHost } from "../test-host";
import { saveFile, upload, useFileDrop } from ".";
import { type Drag, watchWindowDrags } from "./drags";

const info = (dialogs: boolean) => () => ({
  version: "2",
  dialogs,
  system: "",
  packaged: false,
});

test("the window saves through the system's dialog, under a name that a disk accepts", async () => {
  const host = fakeHost({ "app.info": info(true), "app.saveFile": () => false });
  expect(await saveFile("1/2 是多少?.md", new Blob(["a"]))).toBe(false);
  expect(host.calls("app.saveFile")).toEqual([{ name: "1_2 是多少_.md" }]);
});

test("a file too large for the host is refused unread", async () => {
  const huge = { size: 65 * 1024 * 1024 } as Blob;
  await expect(upload("app.saveFile", { name: "a" }, huge)).rejects.toMatchObject({
    code: "invalidInput",
  });
});

const taken: string[] = [];
function Zone({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const ref = useRef(null);
  const over = useFileDrop(ref, ([file]) => taken.push(`${name} ${file?.name}`), vi.fn());
  return (
    <div ref={ref} title={over ? name : undefined}>
      {children}
    </div>
  );
}

test("only the innermost target takes a drop", async () => {
  render(
    <Zone name="外">
      <Zone name="内">
        <p>这里</p>
      </Zone>
    </Zone>,
  );
  const lit = () => screen.queryAllByTitle(/./).map(({ title }) => title);
  const dataTransfer = { types: ["Files"], files: [new File([], "猫.png")] };

  fireEvent.dragOver(screen.getByText("这里"), { dataTransfer });
  expect(lit()).toEqual(["内"]);
  fireEvent.drop(screen.getByText("这里"), { dataTransfer });
  await waitFor(() => expect([taken, lit()]).toEqual([["内 猫.png"], []]));
});

test("a drop on the window becomes files, read from the host", async () => {
  const host = fakeHost({ "app.droppedFile": () => new Uint8Array([1, 2]).buffer });
  document.elementFromPoint = () => document.body;
  const drags: Drag[] = [];
  watchWindowDrags((drag) => drags.push(drag));
  host.emit("app.drops", { phase: "drop", x: 1, y: 1, files: [{ id: "f", name: "猫.PNG" }] });
  expect(drags[0]?.over).toBe(document.body);
  const file = await drags[0]?.read?.[0]?.();
  expect([file?.name, file?.type, file?.size]).toEqual(["猫.PNG", "image/png", 2]);
});
