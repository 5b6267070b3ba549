export { LearningArt } from "./art/LearningArt";
export { LauncherPage } from "./LauncherPage";
