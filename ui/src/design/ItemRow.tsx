import { Ellipsis } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "./Button";
import { ContextMenu, Menu } from "./Menu";
import { NavRow } from "./NavRow";
import { RenameField } from "./RenameField";

type ItemRowProps = Pick<
  ComponentProps<typeof NavRow>,
  "href" | "within" | "selected" | "children"
> & {
  title: string;
  renaming?: Omit<ComponentProps<typeof RenameField>, "title" | "onDone">;
  /** The items of its menu, one of which may start the renaming. */
  menu: (rename: () => void) => ReactNode;
};

/** A sidebar's link to something of the user's, which has a menu and may be renamed in place. */
export function ItemRow({ title, renaming, menu, ...nav }: ItemRowProps): ReactNode {
  const [isRenaming, setRenaming] = useState(false);
  const link = useRef<HTMLAnchorElement>(null);
  const rename = () => setRenaming(true);

  function endRenaming(): void {
    const hadFocus = document.activeElement?.matches("nav input");
    flushSync(() => setRenaming(false));
    if (hadFocus) link.current?.focus();
  }

  if (renaming && isRenaming)
    return <RenameField {...renaming} title={title} onDone={endRenaming} />;

  const row = (
    <NavRow
      {...nav}
      ref={link}
      title={title}
      onDoubleClick={rename}
      onKeyDown={({ key }) => key === "F2" && rename()}
      className="group-hover/row:pr-8 group-has-focus-visible/row:pr-8 group-has-[button[aria-expanded=true]]/row:pr-8"
    />
  );
  const more = (
    <IconButton
      icon={Ellipsis}
      label="更多操作"
      size="sm"
      className="absolute top-0.5 right-0.5 opacity-0 -outline-offset-2 group-hover/row:opacity-100 group-has-focus-visible/row:opacity-100 aria-expanded:opacity-100"
    />
  );

  return (
    // biome-ignore lint/a11y/useSemanticElements: a link and its menu are not a form's fieldset.
    <div role="group" aria-label={title} className="group/row relative shrink-0">
      <ContextMenu trigger={<div>{row}</div>}>{menu(rename)}</ContextMenu>
      <Menu trigger={more}>{menu(rename)}</Menu>
    </div>
  );
}
