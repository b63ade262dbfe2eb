// What the page asks of the worker that draws, and what it gets back.
import type { TableValue } from "../../protocol/tables.ts";

export type DrawingKind = "chart" | "diagram";

/** `width` is the room that there is, in pixels. */
export type Look = { width: number; dark: boolean };

/** A file that a chart names: the rows of a table, or the text of a JSON file. */
export type ChartData = Record<string, TableValue>[] | string;

/** `data` is by `data.url`. */
export type DrawingJob = Look & { kind: DrawingKind; source: string; data: Record<string, ChartData> };

/** `description` is for those who cannot see it. */
export type Picture = { svg: string; width: number; height: number; title?: string; description: string };

/** A `problem` lies in what the model wrote, so the model can correct it. */
export type Drawn = { picture: Picture; problem?: undefined } | { picture?: undefined; problem: string };

export const LIMITS = { seconds: 10, shapes: 10_000, characters: 5_000_000, rows: 50_000, jsonBytes: 8_000_000 };

/** Fonts that a saved drawing finds on other computers too, with the same widths. */
export const FONT = 'Arial, "Liberation Sans", Helvetica, sans-serif';

export const count = (number: number): string => number.toLocaleString("en");
