export { LauncherPage } from "./LauncherPage";
