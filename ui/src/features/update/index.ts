export { UpdateGuard } from "./UpdateGuard";
export { UpdateHint } from "./UpdateHint";
export { UpdatePanel } from "./UpdatePanel";
