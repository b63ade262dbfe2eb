import { memo, type ReactNode } from "react";
import { onDemand } from "@/lib/client/on-demand.ts";

export const markdown = onDemand(() => import("./markdown.tsx"));

/** A model's text: plain until the Markdown code has loaded. */
export const Prose = memo(function Prose({ text, growing = false }: { text: string; growing?: boolean }): ReactNode {
  const Markdown = markdown.useModule()?.Markdown;
  if (Markdown) return <Markdown text={text} growing={growing} />;
  return <p className="wrap-anywhere animate-late whitespace-pre-wrap">{text}</p>;
});
