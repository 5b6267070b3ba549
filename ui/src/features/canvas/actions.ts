// What a picture or a work can do to the form.

import { toast } from "../../design";
import type { Asset, DesignEdit, DesignEffects, DesignField } from "../../host";
import { pictureProblem } from "../composing";
import { listTitles } from "./fields";
import { reveal } from "./form/reveal";
import type { Studio } from "./state/studio";
import type { WorkActions } from "./works";

/** There is one reference, so of several files the first counts. */
export function attachFirst(studio: Studio, [file, ...others]: File[]): void {
  if (!file) return;
  const problem = pictureProblem(file);
  if (problem) {
    toast.info(problem);
    return;
  }
  if (others.length > 0) toast.info(`参考图只能有一张，已选用 ${file.name}。`);
  void studio.attach(file);
  reveal("reference");
}

function describeRestore({ changed, locked }: DesignEffects): string {
  const kept = locked.length > 0 ? `${listTitles(locked)}已锁定，保持不变。` : "";
  if (changed.length > 0) return `已恢复这件作品的表单。${kept}`;
  return kept ? `${kept}其余各项本来就一样。` : "表单和生成这件作品时一样，不用恢复。";
}

/** `showForm` clears the way to the form, which says so itself if an edit does not arrive. */
export function workActions(studio: Studio, showForm: () => void): WorkActions {
  async function change(
    edits: DesignEdit[],
    field: DesignField,
    news: (effects: DesignEffects) => string,
  ): Promise<void> {
    studio.dropUpload();
    // Earlier edits go first, so that this one is judged against what they made.
    await studio.flush();
    await studio.edit(
      edits,
      (effects) => effects.stale.length === 0 && toast.success(news(effects)),
    );
    showForm();
    reveal(field);
  }

  const refer = ({ id }: Asset): DesignEdit => ({ type: "set", field: "reference", value: id });
  const medium = (value: string): DesignEdit => ({ type: "set", field: "medium", value });
  return {
    useAsReference: (asset) =>
      change(
        [medium("image"), refer(asset)],
        "reference",
        () => "已用作参考图。说说想改哪里，再生成一次。",
      ),
    animate: (asset) =>
      change(
        [medium("video"), refer(asset)],
        "motion",
        () => "已用作视频的首帧。写一写它该怎么动。",
      ),
    restoreForm: ({ id }) => change([{ type: "restore", assetId: id }], "medium", describeRestore),
  };
}
