export { AccountArea } from "./AccountArea";
export { type Closure, closedBecause, useAppInfo } from "./access";
export { useOpenConsole } from "./console";
export { linkedPath, robotAgentLink, robotAgentPath } from "./links";
export { ModuleHome } from "./ModuleHome";
export { moduleAt, moduleIds, moduleNames, modulePath, moduleTitle } from "./modules";
export { QuitGuard } from "./QuitGuard";
export { useRendering } from "./rendering";
