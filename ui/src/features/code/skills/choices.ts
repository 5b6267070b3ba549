// What the agent editor offers as skills.

import type { Plugin, Skill } from "../../../host";
import { obstacleTo, slugOf } from "../plugins/standing";

/** `id` is what an agent's `skillIds` holds. */
export type Choice = { id: string; name: string; note: string; isPlugin: boolean; usable: boolean };

function pluginChoices(plugins: Plugin[], kept: string[]): Choice[] {
  return plugins.flatMap((plugin) => {
    if (plugin.source === "local") return [];
    // A retained plugin was an official one when it was assigned.
    const id = `official:${slugOf(plugin.id)}`;
    const isOffered = plugin.source === "official" && plugin.enabled;
    if (!isOffered && !kept.includes(id)) return [];
    const obstacle = obstacleTo(plugin);
    const note = obstacle ? `${obstacle}，它暂时不会生效。可以到“插件”页处理。` : plugin.summary;
    return { id, name: plugin.name, note, isPlugin: true, usable: obstacle === null };
  });
}

/** Whatever is in `kept`, the saved choice, is listed even if it cannot work here. */
export function choicesOf(skills: Skill[], plugins: Plugin[], kept: string[]): Choice[] {
  const known = [
    ...skills.map(({ id, name, description: note }) => ({
      id,
      name,
      note,
      isPlugin: false,
      usable: true,
    })),
    ...pluginChoices(plugins, kept),
  ];
  const note = "这里没有这个技能，它暂时不会生效。";
  const absent = [...new Set(kept)]
    .filter((id) => !known.some((choice) => choice.id === id))
    .map((id) => ({ id, name: slugOf(id), note, isPlugin: false, usable: false }));
  return [...known, ...absent];
}
