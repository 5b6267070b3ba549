// The file that sets a lab's computers up.

export const PRESET_NAME = "makelore-preset.toml";

/** Null unless it is a server's address. The console's own will do. */
export function parseAddress(typed: string): URL | null {
  const text = typed.normalize("NFKC").trim();
  try {
    const { protocol, origin, pathname, username } = new URL(
      text.includes("://") ? text : `http://${text}`,
    );
    if (!/^https?:$/.test(protocol) || username || /\s/.test(text)) return null;
    return new URL(origin + pathname.replace(/\/console\/?$/, ""));
  } catch {
    return null;
  }
}

/** Without the quotes that Explorer's 复制文件地址 adds. */
export function tidyFolder(typed: string): string {
  return typed.trim().replace(/^["“](.*)["”]$/, "$1");
}

/** On any of the systems, since this browser need not be on the lab's. */
export function isFullPath(folder: string): boolean {
  return /^([a-z]:[\\/]|\\\\|\/|~([\\/]|$)|%[^%]+%)\P{Cc}*$/iu.test(folder);
}

/** Single quotes where they can be used, so that whoever edits a path need not double its `\`. */
function quoted(text: string): string {
  return text.includes("'") ? JSON.stringify(text) : `'${text}'`;
}

type Preset = { server: string; serverKey: string; projects: string };

export function presetText({ server, serverKey, projects }: Preset): string {
  return [
    "# Makelore 机房预设。可以用记事本修改，里面没有密码。",
    "version = 1",
    "",
    "# 学校服务器的地址。",
    `server = ${quoted(server)}`,
    "",
    "# 服务器的公钥，用来确认插件出自这台服务器。",
    `server_key = ${quoted(serverKey)}`,
    "",
    "# 新项目放在哪里。请写完整的路径，两边用英文单引号。",
    projects ? `projects = ${quoted(projects)}` : "# projects = 'D:\\作品'",
    "",
  ].join("\r\n");
}
