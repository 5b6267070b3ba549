// The parts of Pi that its package does not export. Check each when upgrading Pi.

export { createJiti } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/extensions/jiti-static-loader.js";
export { loadExtensionFromFactory } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/extensions/loader.js";
export { VIRTUAL_MODULES } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/extensions/virtual-modules.js";
export { allToolNames } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/tools/index.js";
