import { type RefObject, useLayoutEffect } from "react";

function endsWithin(frame: Element | null): Parameters<Selection["setBaseAndExtent"]> | undefined {
  const selection = frame && getSelection();
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = selection ?? {};
  if (!anchorNode || !focusNode || !(frame?.contains(anchorNode) || frame?.contains(focusNode))) return undefined;
  return [anchorNode, anchorOffset, focusNode, focusOffset];
}

const reaches = (node: Node, offset: number): boolean =>
  node.isConnected && offset <= (node.nodeValue ?? node.childNodes).length;

/** React replaces the whole text of a paragraph that grows, and the browser then drops what was selected in it. */
export function useKeptSelection(frame: RefObject<Element | null>): void {
  const ends = endsWithin(frame.current);
  useLayoutEffect(() => {
    if (!ends || !reaches(ends[0], ends[1]) || !reaches(ends[2], ends[3])) return;
    if (endsWithin(frame.current)?.some((end, at) => end !== ends[at])) getSelection()?.setBaseAndExtent(...ends);
  });
}
