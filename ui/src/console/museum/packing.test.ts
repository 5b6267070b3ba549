import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { type Chosen, fromDrop, pack } from "./packing";

/** Each file holds its own path. */
function chosen(...paths: string[]): Chosen[] {
  return paths.map((path) => ({ path, file: new File([path], path.replace(/.*\//, "")) }));
}

test("a lone table or ZIP goes as it is", async () => {
  for (const path of ["提示词.CSV", "美术课.zip", "美术课/猫.txt"]) {
    const files = chosen(path, "美术课/.DS_Store");
    expect((await pack(files)).file).toBe(files[0]?.file);
  }
});

test("a folder keeps its paths, without litter, and names what it leaves out", async () => {
  const kept = ["美术 课/表.xlsx", "美术 课/图/猫(1).JPG"];
  const litter = ["美术 课/~$表.xlsx", "美术 课/Thumbs.db", "美术 课/.git/a.json"];
  const { file, skipped } = await pack(chosen(...kept, ...litter, "美术 课/教案.docx"));
  const entries = Object.entries(unzipSync(new Uint8Array(await file.arrayBuffer())));
  expect(entries.map(([path, bytes]) => [path, strFromU8(bytes)])).toEqual(
    kept.map((path) => [path, path]),
  );
  expect([file.name, skipped]).toEqual(["美术 课.zip", ["美术 课/教案.docx"]]);
});

async function refuses(files: Chosen[], words: string): Promise<void> {
  await expect(pack(files)).rejects.toMatchObject({ message: expect.stringContaining(words) });
}

test("what holds no prompts is not sent", async () => {
  for (const paths of [[], ["猫.png"], ["教案.docx"], ["一.zip", "二.zip"]]) {
    await refuses(chosen(...paths), "没有提示词");
  }
});

test("too much is refused before it is read", async () => {
  const files = chosen("猫.txt", "猫.png");
  for (const { file } of files) Object.defineProperty(file, "size", { value: 51 << 20 });
  await refuses(files, "100 MB");
});

test("a file that cannot be read is named", async () => {
  const files = chosen("课/表.xlsx", "课/猫.png");
  for (const { file } of files) file.arrayBuffer = () => Promise.reject(new Error("locked"));
  await refuses(files, "课/表.xlsx");
});

test("a dropped folder is read to its end, a batch at a time", async () => {
  const file = (fullPath: string) => ({
    isFile: true,
    fullPath,
    file: (give: (file: File) => void) => give(new File([], "")),
  });
  const folder = (...batches: object[][]) => ({
    isDirectory: true,
    createReader: () => ({
      readEntries: (give: (entries: object[]) => void) => give(batches.shift() ?? []),
    }),
  });
  const entry = folder([file("/课/一.txt")], [folder([file("/课/图/二.png")]), file("/课/三.txt")]);
  const items = [{ webkitGetAsEntry: () => entry, getAsFile: () => null }];
  const found = await fromDrop({ items } as unknown as DataTransfer);
  expect(found.map(({ path }) => path)).toEqual(["课/一.txt", "课/图/二.png", "课/三.txt"]);
});
