import { findMatches } from "./find-matches.ts";
import type { Hit } from "./wanted-hit.ts";

/** Styled in `app/globals.css`. A highlight leaves alone the elements, which belong to React. */
const HIGHLIGHT = "search-match";

function* ancestorsOf(node: Node): Generator<HTMLElement> {
  for (let parent = node.parentElement; parent; parent = parent.parentElement) yield parent;
}

/** A long message is cut off, with the button that unfolds it right after. */
function unfold(match: Range): void {
  for (const box of ancestorsOf(match.startContainer)) {
    const next = box.nextElementSibling;
    if (next instanceof HTMLButtonElement && next.ariaExpanded === "false" && !next.ariaHasPopup) next.click();
  }
}

/** A range has no `scrollIntoView`, and its element can be a page of code. */
function scrollToMiddle(match: Range): void {
  for (const box of ancestorsOf(match.startContainer)) {
    const { overflowX, overflowY } = getComputedStyle(box);
    const [inner, outer] = [match.getBoundingClientRect(), box.getBoundingClientRect()];
    if (overflowY === "auto") box.scrollTop += inner.top - (outer.top + outer.height / 2);
    if (overflowX === "auto" && (inner.left < outer.left || inner.right > outer.right))
      box.scrollLeft += inner.left - (outer.left + outer.width / 2);
  }
}

/**
 * Marks the words of a hit in its turn. Markdown, code colours and pictures arrive later and move the text, so the match
 * is held in view until the reader does something. Returns how to take the marks away.
 */
export function showMatch(turn: HTMLElement, hit: Hit): () => void {
  const listening = new AbortController();
  let holding = true;
  let frame = 0;

  function show(): void {
    const { all, chosen } = findMatches(turn, hit);
    CSS.highlights?.set(HIGHLIGHT, new Highlight(...all));
    if (!holding) return;
    if (chosen) {
      unfold(chosen);
      scrollToMiddle(chosen);
    } else {
      // The words stand where they are not drawn, such as in a link's address.
      turn.scrollIntoView();
    }
  }
  function showSoon(): void {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(show);
  }

  const redrawn = new MutationObserver(showSoon);
  redrawn.observe(turn, { childList: true, subtree: true });
  const moved = new ResizeObserver(showSoon);
  moved.observe(turn.parentElement ?? turn);
  function letGo(): void {
    holding = false;
    moved.disconnect();
  }
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, letGo, { capture: true, passive: true, signal: listening.signal });
  show();

  return () => {
    letGo();
    listening.abort();
    redrawn.disconnect();
    cancelAnimationFrame(frame);
    CSS.highlights?.delete(HIGHLIGHT);
  };
}
