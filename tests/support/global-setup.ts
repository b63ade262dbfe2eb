import { bundleWorkers } from "../../scripts/bundle.mjs";

/** Worker threads run no TypeScript, so the tests use them bundled. */
export const setup = bundleWorkers;
