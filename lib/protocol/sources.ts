import { z } from "zod";

/** A page or a passage that a tool found. With `url` it is on the web, and otherwise in a file. */
export const Source = z.object({
  /** What an answer cites it by. It holds for the whole branch. */
  number: z.number().int().min(1),
  /** Of the page, or the file's name. */
  title: z.string(),
  passage: z.string(),
  url: z.string().optional(),
  /** A search engine gave this address, so the model cannot have written anything into it. */
  isSearchResult: z.literal(true).optional(),
  /** The file may have been deleted since. */
  fileId: z.string().optional(),
  mediaType: z.string().optional(),
  page: z.number().int().min(1).optional(),
});
export type Source = z.infer<typeof Source>;

export const Finding = Source.omit({ number: true });
export type Finding = z.infer<typeof Finding>;
