// A workspace's works and uploads: the gallery, and the viewer.

export { contentQuery, type Source } from "./content";
export type { WorkActions } from "./Details";
export { Gallery } from "./Gallery";
export { LazyPicture } from "./LazyPicture";
export { Viewer } from "./Viewer";
export { WorkThumbnail, WorkTile } from "./WorkTile";
