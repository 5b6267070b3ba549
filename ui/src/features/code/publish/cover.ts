import type { HostError } from "../../../host";

const LONGEST_SIDE = 1600;

const UNREADABLE: HostError = {
  code: "invalidInput",
  message: "这个文件不是能打开的图片。请换一张 PNG、JPEG 或 WebP 图片。",
  detail: null,
};

/** Redraws a picture as a JPEG that is well within the limit, and no longer says where it was taken. */
export async function toCover(file: Blob): Promise<Blob> {
  const picture = await createImageBitmap(file).catch(() => Promise.reject(UNREADABLE));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  const context = canvas.getContext("2d");
  if (context) {
    // What is transparent would turn black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  }
  picture.close();
  const cover = await new Promise<Blob | null>((done) => canvas.toBlob(done, "image/jpeg", 0.9));
  return context && cover ? cover : Promise.reject(UNREADABLE);
}
