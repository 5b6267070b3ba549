import { type Attachment, upload } from "../../../host";
import { pictureProblem } from "../../composing";

/** An image that has not left the interface yet. */
type LocalPicture = { id: string; name: string; file: File };

/** An image of a message that is being written or sent. */
export type Picture = LocalPicture | Attachment;

export const MAX_PICTURES = 16;
const UPLOADS_AT_ONCE = 4;

function objection(file: File, count: number): string | null {
  const problem = pictureProblem(file);
  if (problem) return problem;
  return count < MAX_PICTURES ? null : `每条消息最多 ${MAX_PICTURES} 张图片，多出的没有添加。`;
}

/** Adds the files that a message can carry, and says why the first of the others was left out. */
export function addFiles(
  current: Picture[],
  files: File[],
): { pictures: Picture[]; refusal: string | null } {
  const pictures = [...current];
  let refusal: string | null = null;
  for (const file of files) {
    const reason = objection(file, pictures.length);
    refusal ??= reason;
    if (!reason) pictures.push({ id: crypto.randomUUID(), name: file.name, file });
  }
  return { pictures, refusal };
}

export function distinct<Item extends { id: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** So that sending again after a failure uploads only what is still missing. */
const uploaded = new WeakMap<Picture, Attachment>();

async function store(projectId: string, picture: Picture): Promise<Attachment> {
  if (!("file" in picture)) return picture;
  const attachment =
    uploaded.get(picture) ??
    (await upload("attachments.upload", { projectId, name: picture.name }, picture.file));
  uploaded.set(picture, attachment);
  return attachment;
}

/** Uploads a few at a time. A failure or `signal` stops new ones, and those under way finish. */
export async function uploadAll(
  projectId: string,
  pictures: Picture[],
  signal: AbortSignal,
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  const failures: unknown[] = [];
  const waiting = pictures.entries();

  async function work(): Promise<void> {
    for (const [index, picture] of waiting) {
      if (failures.length > 0 || signal.aborted) return;
      try {
        attachments[index] = await store(projectId, picture);
      } catch (thrown) {
        failures.push(thrown);
      }
    }
  }

  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, work));
  signal.throwIfAborted();
  if (failures.length > 0) throw failures[0];
  return distinct(attachments);
}
