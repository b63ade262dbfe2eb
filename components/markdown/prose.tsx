import { memo, type ReactNode } from "react";
import { onDemand } from "@/lib/client/on-demand.ts";
import type { MarkdownProps } from "./markdown.tsx";

export const markdown = onDemand(() => import("./markdown.tsx"));

/** A model's text: plain until the Markdown code has loaded. */
export const Prose = memo(function Prose(props: MarkdownProps): ReactNode {
  const Markdown = markdown.useModule()?.Markdown;
  if (Markdown) return <Markdown {...props} />;
  return <p className="wrap-anywhere animate-late whitespace-pre-wrap">{props.text}</p>;
});
