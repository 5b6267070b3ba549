export const onMac = navigator.userAgent.includes("Macintosh");

/** Names the action that shows a file in the system's file manager. */
export const revealLabel = onMac ? "在访达中显示" : "在文件夹中显示";
