import { type FileText, type Passage, passagesOf } from "./passages.ts";

export default (files: FileText[]): Passage[][] => files.map(passagesOf);
