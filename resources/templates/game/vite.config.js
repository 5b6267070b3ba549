import { defineConfig } from "vite";

export default defineConfig({
  // 作品发布后不在网站的根目录，所以要用相对路径。
  base: "./",
});
