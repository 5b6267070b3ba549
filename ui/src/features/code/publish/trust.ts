/** Said before a folder's first build, whichever way that begins. */
export const BUILD_WARNING =
  "构建会以你的权限运行这个项目里的代码（Vite 的配置和插件），它能读写你电脑上的文件。如果项目是别人给的，请先确认你信任它。";
