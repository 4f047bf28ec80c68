import { defineConfig } from "vite";

export default defineConfig({
  // The page works from any folder of any server.
  base: "./",
  assetsInclude: ["**/*.arclet", "**/*.packed"],
});
