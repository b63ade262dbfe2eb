// What people add to a PDF lies beside its text: the values of a form, and comments.
import { oneLine } from "../../util/text.ts";
import type { Field } from "./pdf-lines.ts";

/** The part of PDF.js's annotation data that is read here. It has no type of its own. */
export type Annotation = {
  subtype: string;
  rect: [left: number, bottom: number, right: number, top: number];
  contentsObj?: { str: string };
  titleObj?: { str: string };
  /** The words under a highlight. */
  overlaidText?: string;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  hidden?: boolean;
  pushButton?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
};

function fieldOf(widget: Annotation): Field {
  const { fieldValue, options, rect } = widget;
  const name = oneLine(widget.alternativeText || widget.fieldName?.split(".").at(-1));
  const place = { left: rect[0], bottom: rect[1], right: rect[2], top: rect[3] };
  if (widget.checkBox || widget.radioButton) {
    const box = fieldValue !== "Off" && fieldValue === (widget.exportValue ?? widget.buttonValue) ? "[x]" : "[ ]";
    return { ...place, text: box, alone: `${box} ${name}` };
  }
  const values = [fieldValue ?? ""].flat();
  const shown = values.map((value) => options?.find((option) => option.exportValue === value)?.displayValue ?? value);
  const text = `[${name}: ${oneLine(shown.join(", ")) || "(empty)"}]`;
  return { ...place, text, alone: text };
}

export const fieldsIn = (annotations: Annotation[]): Field[] =>
  annotations.filter(({ subtype, hidden, pushButton }) => subtype === "Widget" && !hidden && !pushButton).map(fieldOf);

const MARKS: Record<string, string> = { Highlight: "Highlighted", StrikeOut: "Struck out", Underline: "Underlined" };

export function commentsIn(annotations: Annotation[]): string[] {
  return annotations.flatMap(({ subtype, contentsObj, titleObj, overlaidText }) => {
    // A popup repeats its comment, and the others only describe themselves.
    if (["Popup", "Widget", "Link"].includes(subtype)) return [];
    const [comment, author, passage] = [contentsObj?.str, titleObj?.str, overlaidText].map(oneLine);
    const notes = [
      passage && `${MARKS[subtype] ?? "Marked"}: “${passage}”`,
      comment && `Comment${author ? ` by ${author}` : ""}: ${comment}`,
    ].filter(Boolean);
    return notes.length > 0 ? [`[${notes.join(". ")}]`] : [];
  });
}
