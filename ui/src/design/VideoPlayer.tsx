import { Pause, Play, Volume2, VolumeX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { IconButton } from "./Button";

/** In seconds. */
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function togglePlaying(video: HTMLVideoElement | null): void {
  // Playing is refused when a pause overtakes it, or with an error that the element reports too.
  if (video?.paused) video.play().catch(() => {});
  else video?.pause();
}

type VideoPlayerProps = {
  url: string;
  name: string;
  autoPlay?: boolean;
  /** The web view cannot decode it. */
  onUnplayable: () => void;
};

/** Fills its box. The controls are ours, since a web view's own speak the system's language. */
export function VideoPlayer({ url, name, autoPlay, onUnplayable }: VideoPlayerProps): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  const [playing, setPlaying] = useState(false);
  const [muted, setMuted] = useState(false);
  const [time, setTime] = useState(0);
  const [duration, setDuration] = useState(0);

  function seek(to: number): void {
    // The very end of a loop is its beginning.
    const within = Math.max(0, Math.min(to, duration - 0.05));
    if (video.current) video.current.currentTime = within;
    setTime(within);
  }

  function step(event: KeyboardEvent): void {
    const by = KEY_STEPS[event.key];
    if (by === undefined) return;
    event.preventDefault();
    seek(time + by);
  }

  return (
    <div className="flex size-full flex-col items-center gap-3">
      <video
        ref={video}
        src={url}
        aria-label={name}
        autoPlay={autoPlay}
        muted={muted}
        loop
        playsInline
        preload="auto"
        className="min-h-0 w-full flex-1 object-contain"
        onClick={() => togglePlaying(video.current)}
        onPlay={() => setPlaying(true)}
        onPause={() => setPlaying(false)}
        onTimeUpdate={({ currentTarget }) => setTime(currentTarget.currentTime)}
        onDurationChange={({ currentTarget: { duration } }) =>
          setDuration(Number.isFinite(duration) ? duration : 0)
        }
        // With a decoder for the sound alone there is no error, and no picture.
        onLoadedData={({ currentTarget }) => currentTarget.videoWidth === 0 && onUnplayable()}
        onError={onUnplayable}
      />
      <div className="flex w-full max-w-xl shrink-0 items-center gap-2 rounded-xl border bg-canvas p-1 shadow-control">
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? "暂停" : "播放"}
          onClick={() => togglePlaying(video.current)}
        />
        <input
          type="range"
          aria-label="播放进度"
          aria-valuetext={clock(time)}
          max={duration}
          step="any"
          value={time}
          onChange={(event) => seek(event.target.valueAsNumber)}
          onKeyDown={step}
          className="min-w-0 flex-1 rounded-full accent-brand"
        />
        <span className="text-ink-muted text-xs tabular-nums">
          {clock(time)} / {clock(Math.round(duration))}
        </span>
        <IconButton
          icon={muted ? VolumeX : Volume2}
          label={muted ? "打开声音" : "静音"}
          onClick={() => setMuted(!muted)}
        />
      </div>
    </div>
  );
}
