// Sorts chosen files into update packages with their signatures, and what cannot be sent.

import { PLATFORMS } from "./platforms";

const LARGEST_PACKAGE = 2 ** 30;
const LARGEST_SIGNATURE = 4096;

export type Pair = { file: File; signature: File };
/** With `kept`, those files wait: for their partner, or for another attempt. */
export type Setback = { name: string; reason: string; kept?: File[] };

function faultOf({ name, size }: File): string | undefined {
  const packageName = name.replace(/\.sig$/, "");
  if (packageName.endsWith(".dmg"))
    return ".dmg 只用于第一次安装。macOS 的更新请上传 .app.tar.gz 和它的 .sig。";
  if (!Object.values(PLATFORMS).some(({ ending }) => packageName.endsWith(ending)))
    return "这不是能用来更新的安装包。如果改过文件名，请改回原来的名字。";
  if (size === 0) return "文件是空的，请重新获取。";
  if (name !== packageName && size > LARGEST_SIGNATURE) return "这不是签名文件，请重新获取。";
  return size > LARGEST_PACKAGE ? "超过了 1 GB，请确认没有选错文件。" : undefined;
}

/** Of two files with one name, the later counts. */
export function pairUp(files: File[]): { pairs: Pair[]; setbacks: Setback[] } {
  const byName = new Map(files.map((file) => [file.name, file]));
  const [pairs, setbacks]: [Pair[], Setback[]] = [[], []];
  for (const [name, file] of byName) {
    const isSignature = name.endsWith(".sig");
    const partnerName = isSignature ? name.slice(0, -".sig".length) : `${name}.sig`;
    const partner = byName.get(partnerName);
    const reason = faultOf(file);
    if (reason) setbacks.push({ name, reason });
    else if (!partner || faultOf(partner)) {
      const missing = isSignature ? "安装包" : "签名";
      setbacks.push({
        name,
        reason: `还缺它的${missing}，请再选择 ${partnerName}。`,
        kept: [file],
      });
    } else if (!isSignature) pairs.push({ file, signature: partner });
  }
  return { pairs, setbacks };
}
