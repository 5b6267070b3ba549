import { useQuery } from "@tanstack/react-query";
import { Film, ImageOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useInView, useObjectUrl } from "../../design";
import { type Source, tileQuery } from "./content";

const fill = "size-full animate-appear object-cover";

function Content({ source, onShown }: { source: Source; onShown: () => void }): ReactNode {
  const { data, isError } = useQuery(tileQuery(source));
  const url = useObjectUrl(data);
  const [broken, setBroken] = useState(false);
  const isVideo = source.mime.startsWith("video/");

  if (isError || broken) {
    return (
      <span className="flex size-full flex-col items-center justify-center gap-1 text-ink-muted text-xs">
        {isVideo ? <Film className="size-5" /> : <ImageOff className="size-5" />}
        {isError ? "没能加载" : "无法预览"}
      </span>
    );
  }
  if (!url) return null;
  const shared = { src: url, className: fill, onError: () => setBroken(true) };
  if (isVideo) return <video {...shared} muted playsInline preload="auto" tabIndex={-1} />;
  return <img {...shared} alt="" decoding="async" draggable={false} onLoad={onShown} />;
}

/**
 * Fills its box, and loads once it is on screen. A video shows its first frame, and gives up its
 * decoder when it is scrolled away.
 */
export function LazyPicture({ source }: { source: Source }): ReactNode {
  const [box, setBox] = useState<Element | null>(null);
  const key = JSON.stringify(source.key);
  const [shown, setShown] = useState<string>();
  const inView = useInView(box);
  return (
    <span ref={setBox} className="block size-full overflow-hidden bg-hover">
      {(inView || shown === key) && (
        <Content key={key} source={source} onShown={() => setShown(key)} />
      )}
    </span>
  );
}
