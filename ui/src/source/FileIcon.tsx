import { File, FileCode2, FileText, Film, Folder, Image, Music } from "lucide-react";
import type { ReactNode } from "react";
import { languageOf } from "../markdown/languages";
import { extensionOf } from "./names";

const kinds = [
  { icon: Image, extensions: ["png", "jpg", "jpeg", "gif", "webp", "svg", "bmp", "ico"] },
  { icon: Music, extensions: ["mp3", "wav", "ogg", "m4a", "flac", "aac"] },
  { icon: Film, extensions: ["mp4", "webm"] },
  { icon: FileText, extensions: ["md", "txt", "csv"] },
];

export function FileIcon({ name, isFolder }: { name: string; isFolder?: boolean }): ReactNode {
  if (isFolder) return <Folder className="fill-brand-soft text-brand-mid" />;
  const extension = extensionOf(name);
  const Icon =
    kinds.find(({ extensions }) => extensions.includes(extension))?.icon ??
    (languageOf(extension) ? FileCode2 : File);
  return <Icon className="text-ink-muted" />;
}
