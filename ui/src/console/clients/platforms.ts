import type { AppRelease, Platform } from "../contract";

/** With how the name of each one's update package ends. */
export const PLATFORMS: Record<Platform, { name: string; ending: string }> = {
  "windows-x86_64": { name: "Windows", ending: "_x64-setup.exe" },
  "darwin-aarch64": { name: "macOS（Apple 芯片）", ending: "_aarch64.app.tar.gz" },
  "darwin-x86_64": { name: "macOS（Intel）", ending: "_x64.app.tar.gz" },
  "linux-x86_64": { name: "Linux（x64）", ending: "_amd64.deb" },
  "linux-aarch64": { name: "Linux（ARM）", ending: "_arm64.deb" },
};

export function titleOf({ platform, version }: AppRelease): string {
  return `${PLATFORMS[platform].name} ${version}`;
}

/** The server lists the highest version first. */
export function offeredTo(platform: string, releases: AppRelease[]): AppRelease | undefined {
  return releases.find((release) => release.platform === platform && release.published);
}
