// Reviewing a work, as both the app and the console show it. Nothing here does I/O.

export { BuildFiles } from "./BuildFiles";
export { workKindNames } from "./names";
export { ReasonDialog } from "./ReasonDialog";
export { SourceBrowser } from "./SourceBrowser";
export { VerdictForm } from "./VerdictForm";
export { VersionBadge } from "./VersionBadge";
