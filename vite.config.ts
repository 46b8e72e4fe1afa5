import { defineConfig, type Plugin } from "vite";
import { fonts } from "./www/build/fonts.ts";
import { lessons } from "./www/build/lessons.ts";
import { offline } from "./www/build/offline.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Only the built site has the policy, because the development server injects inline styles. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset.*>/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
    ),
};

export default defineConfig({
  // Relative URLs let the site live under any path.
  base: "./",
  publicDir: false,
  clearScreen: false,
  plugins: [contentSecurityPolicy, fonts, lessons, offline],
  worker: { format: "es" },
  optimizeDeps: { entries: ["index.html"] },
  server: { watch: { ignored: ["**/target/**"] } },
  // The policy forbids data: URLs.
  build: { assetsInlineLimit: 0, modulePreload: false },
});
