import temml from "temml";
import "temml/dist/Temml-Local.css";
import "./typeset.css";

/** MathML, or nothing if the formula is not valid. Untrusted, Temml refuses commands that link, load or style. */
export function typeset(tex: string, displayMode: boolean): string | undefined {
  try {
    return temml.renderToString(tex, { displayMode, throwOnError: true, trust: false, maxSize: [20, 200] });
  } catch {
    return undefined;
  }
}
