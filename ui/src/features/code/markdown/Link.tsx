import { Copy, ExternalLink, FolderOpen, MonitorPlay } from "lucide-react";
import { type ComponentProps, createContext, type MouseEvent, type ReactNode, use } from "react";
import { ContextMenu, MenuItem, revealLabel, toast } from "../../../design";
import { call } from "../../../host";
import { PanelContext } from "../browser/panel";
import { pageAt, resolvePage } from "./pages";

/** The reply that a link is in: its project, and the full paths of the pages that it names. */
export const Reply = createContext({ projectId: "", pages: [] as string[] });

/** Draws the links that mean something only where the text is shown, and returns null for others. */
export const OwnLinks = createContext<(href: string) => ReactNode>(() => null);

function copy(address: string): void {
  navigator.clipboard.writeText(address).then(() => toast.success("地址已复制"), toast.error);
}

/** Web addresses and local pages open in the user's browser. Any other is left as its text. */
export function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  const { projectId, pages } = use(Reply);
  const panel = use(PanelContext);
  const own = use(OwnLinks)(href);
  if (own) return own;
  const page = pageAt(href);
  if (!page && !/^https?:\/\//i.test(href)) return children;

  const address = page ? resolvePage(page, pages) : href;
  const file = { projectId, path: address };
  function open(): void {
    (page ? call("files.openPage", file) : call("app.openUrl", { url: href })).catch(toast.error);
  }
  function onClick(event: MouseEvent): void {
    event.preventDefault();
    // The right button also counts as an auxiliary click.
    if (event.button !== 2) open();
  }

  const trigger = (
    <a
      // Should the webview ever follow it, a page's own address would load it inside the app.
      href={page ? location.hash || "#" : href}
      title={address}
      draggable={false}
      className="link underline"
      onClick={onClick}
      onAuxClick={onClick}
    >
      {children}
    </a>
  );
  return (
    <ContextMenu trigger={trigger}>
      <MenuItem icon={ExternalLink} onClick={open}>
        在浏览器中打开
      </MenuItem>
      {page && panel && (
        <MenuItem icon={MonitorPlay} onClick={() => panel.preview(address)}>
          在预览里打开
        </MenuItem>
      )}
      <MenuItem icon={Copy} onClick={() => copy(address)}>
        复制地址
      </MenuItem>
      {page && (
        <MenuItem icon={FolderOpen} onClick={() => call("files.reveal", file).catch(toast.error)}>
          {revealLabel}
        </MenuItem>
      )}
    </ContextMenu>
  );
}
