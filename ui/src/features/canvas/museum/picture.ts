import { download } from "../../../host";
import type { Source } from "../../pictures";

export function pictureSource(id: string, thumbnail: boolean): Source {
  return {
    key: ["museum.picture", id, thumbnail],
    mime: "image/jpeg",
    read: () => download("museum.picture", { id, thumbnail }),
    small: thumbnail,
  };
}
