import { defineConfig, type Plugin } from "vite";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Only in a build: the development server injects styles and opens a socket. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset[^>]*>/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
    ),
};

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  // By default it would share one with any other app in this package, and each would void the other's.
  cacheDir: "../node_modules/.vite-playground",
  // The worker's imports are otherwise found late, which reloads the page.
  optimizeDeps: { include: ["ignore"] },
  plugins: [contentSecurityPolicy],
  worker: { format: "es" },
  build: {
    // The first versions with light-dark(), which the map uses at run time.
    target: ["chrome123", "firefox120", "safari17.5"],
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.md" },
  },
});
