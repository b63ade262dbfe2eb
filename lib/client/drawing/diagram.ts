import mermaid, { MermaidError } from "mermaid";
import { type DrawingJob, FONT, type Picture } from "./job.ts";

const LIGHT = { mainBkg: "#e5efed", nodeBorder: "#17606b", lineColor: "#645f54" };
const DARK = { mainBkg: "#1c2c2e", nodeBorder: "#7cc7cf", lineColor: "#a8a498" };

export async function drawDiagram({ source, width: availableWidth, dark }: DrawingJob): Promise<Picture> {
  const config = {
    securityLevel: "strict",
    theme: dark ? "dark" : "default",
    themeVariables: dark ? DARK : LIGHT,
    fontFamily: FONT,
    // A theme of the diagram's own would be unreadable in either light or dark.
    secure: ["theme", "themeVariables", "darkMode"],
    // Other programs that open a saved diagram know no CSS variables.
    output: { cssVariables: false },
  } satisfies Parameters<typeof mermaid.initialize>[0];
  try {
    const { svg, width, height, diagramType } = await mermaid.render("diagram", source, { config, availableWidth });
    const title = /^\s*(?:accTitle:|title:?)[ \t]+(.+)/m.exec(source)?.[1];
    const description = /^\s*accDescr:[ \t]*(.+)/m.exec(source)?.[1] ?? title;
    return {
      svg,
      width,
      height,
      title,
      description: description ?? `${diagramType.replace(/(Diagram)?(-v2)?$/, "")} diagram`,
    };
  } catch (error) {
    if (!(error instanceof MermaidError && error.code === "UNSUPPORTED_DIAGRAM")) throw error;
    throw new Error("Its first line names no kind of diagram, such as “flowchart TD” or “sequenceDiagram”.");
  }
}
