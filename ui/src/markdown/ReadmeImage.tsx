import { ImageOff } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useObjectUrl } from "../design";
import { decoded } from "./anchors";

type Media = { source: string; pictureId: string; mime: string };

/** The images that the server has checked. No other is ever loaded. */
export type Allowed = { images: string[]; media: Media[] };
export type LoadMedia = (pictureId: string) => Promise<Blob | ArrayBuffer>;

function listedAddress(src: string, images: string[]): string | undefined {
  try {
    const { href } = new URL(src);
    // The parser escapes a few characters, such as |, that an address may keep.
    return images.find((image) => image === href || decoded(image) === decoded(href));
  } catch {
    return undefined;
  }
}

function AltText({ alt }: { alt: string }): ReactNode {
  return (
    <span title="这张图片没能显示" className="rounded-md bg-hover px-2 py-1 text-ink-muted text-sm">
      <ImageOff className="mr-1.5 inline align-[-0.2em]" />
      {alt || "图片"}
    </span>
  );
}

function Shown({ address, alt }: { address: string; alt: string }): ReactNode {
  const [broken, setBroken] = useState(false);
  if (broken) return <AltText alt={alt} />;
  return (
    <img
      referrerPolicy="no-referrer"
      src={address}
      alt={alt}
      draggable={false}
      onError={() => setBroken(true)}
    />
  );
}

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

function Packed({ media, alt, load }: { media: Media; alt: string; load: LoadMedia }): ReactNode {
  const [loaded, setLoaded] = useState<{ blob?: Blob; data?: string } | "failed">({});
  const fetchIt = useEffectEvent(async () => {
    const blob = new Blob([await load(media.pictureId)], { type: media.mime });
    // Opened by itself, an SVG at a blob: address would run its scripts in our origin.
    return media.mime === "image/svg+xml" ? { data: await dataUrl(blob) } : { blob };
  });
  useEffect(() => {
    fetchIt().then(setLoaded, () => setLoaded("failed"));
  }, []);
  const blobUrl = useObjectUrl(loaded === "failed" ? undefined : loaded.blob);

  if (loaded === "failed") return <AltText alt={alt} />;
  const address = loaded.data ?? blobUrl;
  if (address) return <Shown address={address} alt={alt} />;
  return <span className="shimmer animate-appear-late text-sm">{alt || "图片"}</span>;
}

type ReadmeImageProps = { src: string; alt: string; allowed: Allowed; load: LoadMedia };

export function ReadmeImage({ src, alt, allowed, load }: ReadmeImageProps): ReactNode {
  const address = listedAddress(src, allowed.images);
  if (address) return <Shown key={address} address={address} alt={alt} />;
  const media = allowed.media.find(({ source }) => source === decoded(src));
  if (media) return <Packed key={media.pictureId} media={media} alt={alt} load={load} />;
  return <AltText alt={alt} />;
}
