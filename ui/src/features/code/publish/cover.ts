import { pickByTitle } from "../../../design";
import type { HostError } from "../../../host";

const LONGEST_SIDE = 1600;

const UNREADABLE: HostError = {
  code: "invalidInput",
  message: "这个文件不是能打开的图片。请换一张 PNG、JPEG 或 WebP 图片。",
  detail: null,
};

/** Gives what `paint` draws, as a JPEG. */
async function painted(
  width: number,
  height: number,
  paint: (context: CanvasRenderingContext2D) => void,
): Promise<Blob> {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  if (context) paint(context);
  const cover = await new Promise<Blob | null>((done) => canvas.toBlob(done, "image/jpeg", 0.9));
  return context && cover ? cover : Promise.reject(UNREADABLE);
}

/** Redraws a picture as a JPEG that is well within the limit, and no longer says where it was taken. */
export async function toCover(file: Blob): Promise<Blob> {
  const picture = await createImageBitmap(file).catch(() => Promise.reject(UNREADABLE));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
  return painted(width, height, (context) => {
    // What is transparent would turn black.
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, width, height);
  }).finally(() => picture.close());
}

const CARD = { width: 1280, height: 720, margin: 120, lines: 4 };
const GROUNDS = ["brand", "brand-deep", "spark-ink", "success", "warning"];

/** Fills each line with as many words as `fits` allows. A word is never split. */
export function wrap(text: string, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  for (const { segment } of new Intl.Segmenter("zh-CN", { granularity: "word" }).segment(text)) {
    const longer = (lines.at(-1) ?? "") + segment;
    if (lines.length > 0 && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(segment);
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** The title on a coloured ground, since a computer in a school's lab may hold no picture at all. */
export async function titleCover(title: string): Promise<Blob> {
  const { width, height, margin } = CARD;
  const room = width - 2 * margin;
  const style = getComputedStyle(document.body);
  const size = [...title].length > 12 ? 88 : 160;
  const font = `600 ${size}px ${style.fontFamily}`;
  // A canvas does not wait for the parts of a font that nothing has used yet.
  await document.fonts.load(font, title);
  return painted(width, height, (context) => {
    context.fillStyle = style.getPropertyValue(`--color-${pickByTitle(GROUNDS, title, 1)}`);
    context.fillRect(0, 0, width, height);
    Object.assign(context, {
      font,
      fillStyle: "white",
      textAlign: "center",
      textBaseline: "middle",
    });
    const lines = wrap(title, (line) => context.measureText(line).width <= room).slice(
      0,
      CARD.lines,
    );
    for (const [index, line] of lines.entries()) {
      const fromMiddle = (index - (lines.length - 1) / 2) * size * 1.35;
      context.fillText(line, width / 2, height / 2 + fromMiddle, room);
    }
  });
}
