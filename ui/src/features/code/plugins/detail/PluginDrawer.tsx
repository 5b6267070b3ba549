import { type ReactNode, type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button, Drawer, Section } from "../../../../design";
import type { Plugin, Project } from "../../../../host";
import { Acts } from "./Acts";
import { Contents } from "./Contents";
import { LocalDetail } from "./LocalDetail";
import { RetainedDetail } from "./RetainedDetail";

type PluginDrawerProps = {
  plugin: Plugin | undefined;
  project: Project | undefined;
  fallbackFocus: RefObject<HTMLElement | null>;
  onClose: () => void;
  onCreateProject: () => void;
  onShowData: () => void;
};

export function PluginDrawer(props: PluginDrawerProps): ReactNode {
  const { plugin, project, fallbackFocus, onClose, onCreateProject, onShowData } = props;
  // Outlives the plugin, whose text would otherwise vanish while the drawer slides away.
  const [shown, setShown] = useState(plugin);
  if (plugin && plugin !== shown) setShown(plugin);
  // A plugin that was removed must leave the address, or it would reopen on its return.
  const gone = !plugin && shown !== undefined;
  const onGone = useEffectEvent(onClose);
  useEffect(() => {
    if (gone) onGone();
  }, [gone]);

  // Another dialog opens only once this one has closed, which would take the focus from it.
  const afterwards = useRef<() => void>(null);
  function leaveFor(next: () => void): () => void {
    return () => {
      afterwards.current = next;
      onClose();
    };
  }

  function onClosed(): void {
    setShown(undefined);
    afterwards.current?.();
    afterwards.current = null;
  }

  return (
    <Drawer
      open={plugin !== undefined}
      onOpenChange={onClose}
      onClosed={onClosed}
      fallbackFocus={fallbackFocus}
      title={shown?.name ?? ""}
      description={<span className="wrap-anywhere line-clamp-4">{shown?.summary}</span>}
    >
      {shown && (
        // It takes the first focus, so that a held Enter cannot press the first act's button.
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit also needs it to scroll by keyboard.
        <div key={shown.id} tabIndex={0} className="flex flex-col gap-6 outline-none">
          {shown.source === "official" && (
            <Acts plugin={shown} project={project} onCreateProject={leaveFor(onCreateProject)} />
          )}
          {shown.source === "official" && shown.hasData && (
            <Section
              title="开发数据"
              description="网页在预览里保存到服务器的数据。"
              action={
                <Button size="sm" onClick={leaveFor(onShowData)}>
                  查看数据
                </Button>
              }
            />
          )}
          {shown.source === "local" && <LocalDetail plugin={shown} />}
          {shown.source === "retained" ? (
            <RetainedDetail plugin={shown} project={project} />
          ) : (
            <Contents plugin={shown} />
          )}
        </div>
      )}
    </Drawer>
  );
}
