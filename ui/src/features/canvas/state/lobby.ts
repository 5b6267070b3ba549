// What Canvas remembers outside any workspace, until the user signs out.

import { create } from "zustand";
import { onSignOut } from "../../account";

type Lobby = {
  /** The sentence that will start a workspace. */
  draft: string;
  /** That workspace's id. It stays until one exists, so that trying again cannot make two. */
  nextId: string;
  /** The workspace that was open last: null after the start page, undefined before either. */
  lastId: string | null | undefined;
};

const fresh = (): Lobby => ({ draft: "", nextId: crypto.randomUUID(), lastId: undefined });

export const useLobby = create<Lobby>(fresh);

onSignOut(() => useLobby.setState(fresh()));
