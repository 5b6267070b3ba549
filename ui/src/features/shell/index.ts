export { AccountArea } from "./AccountArea";
export { isClosed, useAppInfo } from "./access";
export { useOpenConsole } from "./console";
export { linkedPath, robotAgentLink, robotAgentPath } from "./links";
export { isAnything, type Loss, unsavedProjects } from "./loss";
export { ModuleHome } from "./ModuleHome";
export { moduleAt, moduleNames, modulePath } from "./modules";
export { leaveBy, QuitDialog, QuitGuard } from "./QuitGuard";
export { useRendering } from "./rendering";
