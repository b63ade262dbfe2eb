import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_END_PX = 24;

type Follow = { following: boolean; toEnd(): void; release(): void };

/** Keeps a scroller at its end while its content grows, until the reader scrolls up. Then it stays put. */
export function useFollow(ref: RefObject<HTMLElement | null>): Follow {
  const stuck = useRef(true);
  const [following, setFollowing] = useState(true);
  const stick = useCallback((value: boolean) => {
    stuck.current = value;
    setFollowing(value);
  }, []);

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return;
    const frame = () => `${scroller.clientWidth} ${scroller.clientHeight}`;
    let [lastTop, lastFrame] = [scroller.scrollTop, frame()];

    const notice = () => {
      const top = scroller.scrollTop;
      const left = scroller.scrollHeight - scroller.clientHeight - top;
      // A resized window moves the view up too, and so does content that shrinks, which leaves it at the end.
      if (top < lastTop - 1 && left > 2 && frame() === lastFrame) stick(false);
      else if (left <= (top > lastTop ? NEAR_END_PX : 0)) stick(true);
      [lastTop, lastFrame] = [top, frame()];
    };
    const keepUp = () => {
      notice();
      if (stuck.current) scroller.scrollTop = scroller.scrollHeight;
      lastTop = scroller.scrollTop;
    };
    // What the reader unfolds should stay where they clicked.
    const onClick = ({ target }: Event) => {
      if (target instanceof Element && target.closest("summary, [aria-expanded=false]") && scroller.scrollTop > 0)
        stick(false);
    };

    const observer = new ResizeObserver(keepUp);
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    scroller.addEventListener("scroll", notice, options);
    scroller.addEventListener("click", onClick, options);
    // The next token could come before a smooth scroll has moved at all.
    scroller.addEventListener("wheel", ({ deltaY }) => deltaY < 0 && scroller.scrollTop > 0 && stick(false), options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [ref, stick]);

  const toEnd = useCallback(() => {
    stick(true);
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, [ref, stick]);
  return { following, toEnd, release: useCallback(() => stick(false), [stick]) };
}
