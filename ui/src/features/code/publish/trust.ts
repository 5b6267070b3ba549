/** Said before a folder's first build, whichever way that begins. */
export const BUILD_WARNING =
  "构建作品时，会以你的权限运行项目里的代码，它能读写你电脑上的文件。如果项目是别人给的，信得过才继续。";
