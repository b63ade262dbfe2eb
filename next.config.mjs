// Not TypeScript: to read that, the running server would load Next.js's compiler and keep it in memory.

/** @type {import("next").NextConfig} */
const config = {
  agentRules: false,
  // `npm run dev` prints this address, and Next.js allows hot reload only from `localhost` by itself.
  allowedDevOrigins: ["127.0.0.1"],
  poweredByHeader: false,
  // Nothing uses the image optimiser, which would fetch and decode whatever it is pointed at.
  images: { unoptimized: true },
  // `npm test` checks the types. Doing it here too would double the time of a first start.
  typescript: { ignoreBuildErrors: true },
  outputFileTracingRoot: process.cwd(),
  // Turbopack drops unused files, but little from within a file, and the AI SDK is published as a few large ones.
  // Built from the sources that it ships with, the browser gets its chat client and not the rest.
  // Those are no public entry, so `ai` is pinned, and tests/package/sdk-sources.test.ts checks them at an upgrade.
  transpilePackages: ["ai", "@ai-sdk/provider-utils"],
  turbopack: {
    resolveAlias: {
      ai: { browser: "./node_modules/ai/src/index.ts" },
      "@ai-sdk/provider-utils": { browser: "./node_modules/@ai-sdk/provider-utils/src/index.ts" },
    },
  },
  experimental: {
    agentUpgrade: false,
    // A page costs memory only once someone has used it.
    preloadEntriesOnStart: false,
    turbopackFileSystemCacheForBuild: true,
  },
};

export default config;
