import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** Ends each script with the licence of each package that it holds, so that the notices travel with the binary. */
function licenceNotices(): Plugin {
  return {
    name: "licence-notices",
    generateBundle(_options, bundle) {
      for (const chunk of Object.values(bundle)) {
        if (chunk.type !== "chunk") continue;
        const packages = chunk.moduleIds.flatMap((id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? []);
        for (const name of [...new Set(packages)].sort()) {
          chunk.code += `\n/*! ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}*/\n`;
        }
      }
    },
  };
}

// The scheduler refuses a request whose Origin is not its Host, so the Host must stay.
const scheduler = { target: process.env.ALICORN_SERVER ?? "http://127.0.0.1:9080", changeOrigin: false };

export default defineConfig({
  base: "./",
  plugins: [licenceNotices()],
  esbuild: { jsx: "automatic", legalComments: "none" },
  build: {
    emptyOutDir: true,
    modulePreload: false,
    reportCompressedSize: false,
    rollupOptions: {
      // The binary embeds these files by name.
      output: { entryFileNames: "app.js", chunkFileNames: "editor.js", assetFileNames: "app[extname]" },
      // "use client" matters only to rendering on a server.
      onwarn(warning, warn) {
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
  server: { host: "127.0.0.1", proxy: { "/api/": scheduler, "/ws/": scheduler } },
});
