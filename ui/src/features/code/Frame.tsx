import { lazy, type ReactNode, Suspense, useState } from "react";
import { useRoute } from "wouter";
import { Loading, Logo } from "../../design";
import type { Project } from "../../host";
import { ModelAccountsPage } from "../models";
import { BrowserPanel } from "./browser/BrowserPanel";
import { PanelContext } from "./browser/panel";
import { FilesPanel } from "./files/FilesPanel";
import { useViewing } from "./history/useViewing";
import { MissingModel } from "./models/MissingModel";
import { paths } from "./navigation/paths";
import { shortcuts, useShortcut } from "./navigation/shortcuts";
import { Palette } from "./palette/Palette";
import type { ProjectSwitcherProps } from "./sidebar/ProjectSwitcher";
import { Sidebar } from "./sidebar/Sidebar";
import { usePanels } from "./usePanels";

const PluginsPage = lazy(() => import("./plugins/PluginsPage"));

type FrameProps = ProjectSwitcherProps & { project?: Project; children: ReactNode };

/** A page, and what surrounds every page. Model accounts and plugins need no project. */
export function Frame({ children, ...place }: FrameProps): ReactNode {
  const { project, current, add } = place;
  const [atModels] = useRoute(paths.models);
  const [atPlugins] = useRoute(paths.plugins);
  const [, params] = useRoute<{ id: string }>(paths.conversation(":projectId", ":id"));
  const conversation = project?.conversations.find(({ id }) => id === params?.id);
  const at = project && conversation && { projectId: project.id, conversationId: conversation.id };
  const [searching, setSearching] = useState(false);
  const { browser, browserOpen, expanded, toggles } = usePanels(project?.id, at);

  useViewing(at);
  useShortcut(shortcuts.palette, () => setSearching(true));
  useShortcut(shortcuts.files, toggles.onToggleFiles);
  useShortcut(shortcuts.browser, toggles.onToggleBrowser);

  function page(): ReactNode {
    if (atModels) return <ModelAccountsPage onCreateProject={current ? undefined : add.create} />;
    if (atPlugins) {
      const projectId = current && !current.missing ? current.id : null;
      return (
        <Suspense fallback={<Loading />}>
          <PluginsPage projectId={projectId} project={project} onCreateProject={add.create} />
        </Suspense>
      );
    }
    return (
      <>
        {!conversation && <MissingModel />}
        {children}
      </>
    );
  }

  return (
    <PanelContext value={browser}>
      <div className="relative flex h-full overflow-hidden">
        <Sidebar {...place} {...toggles} onSearch={() => setSearching(true)} />
        <div className="relative isolate flex min-w-0 flex-1">
          <main inert={expanded} className="isolate flex min-w-0 flex-1 flex-col">
            {page()}
          </main>
          {project && browserOpen && (
            <BrowserPanel
              key={project.id}
              project={project}
              at={at}
              hidden={!toggles.browserShown}
              onClose={toggles.onToggleBrowser}
            />
          )}
        </div>
        {project && toggles.filesOpen && (
          <FilesPanel
            key={project.id}
            projectId={project.id}
            at={at}
            preview={browser.preview}
            onClose={toggles.onToggleFiles}
          />
        )}
        <span aria-hidden className="pointer-events-none absolute top-4 right-3">
          <Logo />
        </span>
        <Palette
          {...place}
          {...toggles}
          conversation={conversation}
          open={searching}
          onOpenChange={setSearching}
        />
      </div>
    </PanelContext>
  );
}
