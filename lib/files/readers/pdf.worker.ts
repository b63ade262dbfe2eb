export { readPdf as default } from "./pdf-text.ts";
