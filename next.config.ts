import type { NextConfig } from "next";

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  // Nothing uses the image optimiser, which would fetch and decode whatever it is pointed at.
  images: { unoptimized: true },
  // `npm test` checks the types. Doing it here too would double the time of a first start.
  typescript: { ignoreBuildErrors: true },
  outputFileTracingRoot: process.cwd(),
  experimental: {
    agentUpgrade: false,
    // A route costs memory only once someone has used it.
    preloadEntriesOnStart: false,
    turbopackFileSystemCacheForBuild: true,
  },
};

export default config;
