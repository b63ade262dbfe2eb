export { drawPages as default } from "./pdf-pictures.ts";
