// One workspace's state and commands. They outlive its screen, so that what was typed, and a
// command whose outcome is unknown, are still there after switching workspace or module.

import { createStore } from "zustand";
import { toast } from "../../../design";
import { holdUnsaved, toHostError, upload } from "../../../host";
import { onSignOut } from "../../account";
import { listTitles } from "../fields";
import { createEditing, type Editing } from "./editing";
import { createMirror } from "./mirror";
import { createOrdering, type Ordering } from "./ordering";
import { isUnsaved } from "./shown";
import { initialState, isUnknown, type Store, type Uploading } from "./state";
import { createTalking, type Talking } from "./talking";

export type Studio = Editing &
  Talking &
  Ordering & {
    workspaceId: string;
    store: Store;
    /** Follows the workspace until the result is called. */
    watch: () => () => void;
    /** Uploads a picture and makes it the reference. The same `assetId` again uploads nothing new. */
    attach: (file: File, assetId?: string) => Promise<void>;
    /** Gives up on a picture that has not arrived, so that nothing waits for it. */
    dropUpload: () => void;
    forget: () => void;
  };

export function createStudio(workspaceId: string): Studio {
  const store = createStore(() => initialState);
  const mirror = createMirror(workspaceId, store);
  const editing = createEditing({
    workspaceId,
    store,
    mirror,
    onStale: (fields) => toast.info(`${listTitles(fields)}刚刚在别处变了，请在表单里再确认一次。`),
  });
  let attaching: Promise<void> | undefined;

  async function attach(file: File, assetId: string): Promise<void> {
    const mine: Uploading = { assetId, file, unknown: null };
    // Of two pictures, the one chosen later counts.
    const isLatest = () => store.getState().uploading === mine;
    store.setState({ uploading: mine });
    try {
      const asset = await upload("canvas.upload", { workspaceId, assetId, name: file.name }, file);
      mirror.learn({ assets: [asset] });
      if (!isLatest()) return;
      void editing.edit([{ type: "set", field: "reference", value: asset.id }]);
      store.setState({ uploading: null });
    } catch (thrown) {
      if (!isLatest()) return;
      const error = toHostError(thrown);
      store.setState({ uploading: isUnknown(error) ? { ...mine, unknown: error } : null });
      if (!isUnknown(error)) toast.error(error);
    }
  }

  async function flush(): Promise<boolean> {
    const { uploading } = store.getState();
    if (uploading?.unknown) attaching = attach(uploading.file, uploading.assetId);
    await attaching;
    return (await editing.flush()) && !store.getState().uploading;
  }

  let release: (() => void) | undefined;
  const unsubscribe = store.subscribe((state, before) => {
    if (isUnsaved(state) === isUnsaved(before)) return;
    release?.();
    release = isUnsaved(state)
      ? holdUnsaved(`“${state.workspace?.name ?? "新项目"}”的设计表单`)
      : undefined;
  });

  const parts = { workspaceId, store, mirror, flush };
  return {
    ...editing,
    ...createTalking(parts),
    ...createOrdering(parts),
    workspaceId,
    store,
    // Edits are free, so they go again by themselves. What costs points waits for the user.
    watch: () => mirror.watch(editing.drain),
    attach(file, assetId = crypto.randomUUID()) {
      attaching = attach(file, assetId);
      return attaching;
    },
    dropUpload() {
      attaching = undefined;
      store.setState({ uploading: null });
    },
    forget() {
      unsubscribe();
      release?.();
    },
  };
}

const visited = new Map<string, Studio>();

export function studioAt(workspaceId: string): Studio {
  const studio = visited.get(workspaceId) ?? createStudio(workspaceId);
  visited.set(workspaceId, studio);
  return studio;
}

export function forgetStudio(workspaceId: string): void {
  visited.get(workspaceId)?.forget();
  visited.delete(workspaceId);
}

onSignOut(() => {
  for (const id of visited.keys()) forgetStudio(id);
});
