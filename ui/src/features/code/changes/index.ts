export { ChangesBar } from "./ChangesBar";
export { ChangesDialog } from "./ChangesDialog";
