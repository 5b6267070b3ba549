import { useMutation } from "@tanstack/react-query";
import { Play, Square } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, Field, Select, TextInput } from "../../../design";
import { download } from "../../../host";
import { Trouble } from "../../services";
import { useOptions } from "../overview";
import { createSpeaker } from "../speaker";
import type { Editing } from "./editing";

/** No voice's id has a space at its start. */
const DEFAULT = " default";
const OTHER = " other";

export function VoiceField({ values: { voice, speed, language }, edit }: Editing): ReactNode {
  const options = useOptions().data;
  const voices = options?.voices ?? [];
  const [choseOther, setChoseOther] = useState(false);
  const isOther = choseOther || (voice !== null && !voices.some(({ id }) => id === voice));
  const usual = voices.find(({ id }) => id === options?.defaultVoice)?.name;

  const playing = useRef<AbortController>(undefined);
  useEffect(() => () => playing.current?.abort(), []);
  const preview = useMutation({
    async mutationFn({ signal }: AbortController) {
      await createSpeaker().play(
        await download("robot.preview", { voice, speed, language }),
        signal,
      );
    },
  });

  function stop(): void {
    playing.current?.abort();
    preview.reset();
  }

  function start(): void {
    playing.current = new AbortController();
    preview.mutate(playing.current);
  }

  function choose(choice: string): void {
    stop();
    setChoseOther(choice === OTHER);
    if (choice !== OTHER) edit({ voice: choice === DEFAULT ? null : choice });
  }

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div className="flex items-end gap-2">
        <Field label="音色" className="flex-1">
          <Select
            options={[
              { value: DEFAULT, label: usual ? `默认 · ${usual}` : "默认" },
              ...voices.map(({ id, name }) => ({ value: id, label: name })),
              { value: OTHER, label: "其他音色" },
            ]}
            value={isOther ? OTHER : (voice ?? DEFAULT)}
            onValueChange={choose}
          />
        </Field>
        <Button icon={preview.isPending ? Square : Play} onClick={preview.isPending ? stop : start}>
          {preview.isPending ? "停止" : "试听"}
        </Button>
      </div>
      {isOther && (
        <TextInput
          aria-label="音色编号"
          placeholder="语音服务商文档里的音色编号"
          value={voice ?? ""}
          onValueChange={(typed) => {
            setChoseOther(true);
            edit({ voice: typed.trimStart() || null });
          }}
        />
      )}
      {preview.error && <Trouble problem={preview.error} />}
    </div>
  );
}
