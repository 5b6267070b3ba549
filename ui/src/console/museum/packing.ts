// Turns what a teacher chose or dropped into the one file that the server imports.

import { zipSync } from "fflate";
import { refusal } from "../parts/files";

/** A file, and its path from the folder that was chosen. */
export type Chosen = { path: string; file: File };

export type Packed = {
  file: File;
  /** The paths of files of a kind that the server does not read. */
  skipped: string[];
};

const LARGEST = 100 << 20;
const PROMPTS = /\.(csv|tsv|xlsx?|json|txt)$/i;
const PICTURE = /\.(png|jpe?g|jfif|webp|gif)$/i;
/** What systems and an open spreadsheet leave in a folder. */
const LITTER = /(^|\/)(\.|~\$|__MACOSX\/|(thumbs\.db|desktop\.ini)$)/i;

export function fromInput(files: File[]): Chosen[] {
  return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

async function filesIn(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  // It gives a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (entries.length === 0) return found;
    found.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

export async function fromDrop({ items }: DataTransfer): Promise<Chosen[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : fromInput(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/** The server would hang up before a browser has read why. */
function checkSize(bytes: number): void {
  if (bytes > LARGEST) throw refusal("一次最多导入 100 MB。请分成几批，或者把图片缩小一些。");
}

export async function pack(chosen: Chosen[]): Promise<Packed> {
  const files = chosen.filter(({ path }) => !LITTER.test(path));
  const [only] = files;
  if (only && files.length === 1 && (PROMPTS.test(only.path) || /\.zip$/i.test(only.path))) {
    checkSize(only.file.size);
    return { file: only.file, skipped: [] };
  }
  if (!files.some(({ path }) => PROMPTS.test(path))) {
    throw refusal(
      "这里面没有提示词。请选择表格、JSON 或 TXT 文件，装着它们的文件夹，或者单独一个 ZIP 压缩包。",
    );
  }
  const isRead = ({ path }: Chosen) => PROMPTS.test(path) || PICTURE.test(path);
  const wanted = files.filter(isRead);
  checkSize(wanted.reduce((sum, { file }) => sum + file.size, 0));
  const entries: Record<string, Uint8Array> = {};
  for (const { path, file } of wanted) {
    const bytes = await file.arrayBuffer().catch(() => {
      throw refusal(`读不了“${path}”。如果它正在别的程序里打开，请先关掉，再重新选择。`);
    });
    entries[path] = new Uint8Array(bytes);
  }
  // Pictures are compressed already.
  const zip = zipSync(entries, { level: 0 });
  checkSize(zip.length);
  const folder = only?.path.match(/^([^/]+)\//)?.[1] ?? "所选文件";
  return {
    file: new File([zip], `${folder}.zip`),
    skipped: files.filter((file) => !isRead(file)).map(({ path }) => path),
  };
}
