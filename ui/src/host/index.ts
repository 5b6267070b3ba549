// The only module that talks to the host.
export type * from "./bindings";
export { call, download, subscribe, upload } from "./client";
export { toHostError } from "./error";
export { createQueryClient } from "./query";
export { saveFile } from "./saveFile";
export { holdUnsaved, savesSettled, trackSave, unsavedEdits } from "./unsaved";
export { useFileDrop } from "./useFileDrop";
export { useJob } from "./useJob";
export { type StreamState, useStream } from "./useStream";
export { useVisible } from "./useVisible";
