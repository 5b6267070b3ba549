// Pictures that come from the host, for galleries.

export { contentQuery, type Source } from "./content";
export { LazyPicture } from "./LazyPicture";
