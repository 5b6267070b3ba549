// A workspace's works and uploads: the gallery, and the viewer.

export { titleOf as workTitle } from "./assets";
export type { WorkActions } from "./Details";
export { Gallery } from "./Gallery";
export { Viewer } from "./Viewer";
export { WorkThumbnail, WorkTile } from "./WorkTile";
