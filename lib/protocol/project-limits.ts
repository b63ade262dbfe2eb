/** Apart from the schemas, so that a page can know them without loading zod. */
export const PROJECT_LIMITS = {
  /** For each person. */
  projects: 500,
  /** In each project. */
  files: 5000,
  /** Of all files of a project together. */
  bytes: 2 ** 30,
  // In characters:
  name: 200,
  fileName: 255,
  query: 2000,
};
