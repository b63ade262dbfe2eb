/** The look of a link or button that fills a row of the sidebar. */
export const SIDEBAR_ROW =
  "flex h-9 w-full min-w-0 items-center gap-2.5 rounded-lg px-2.5 text-left text-sm -outline-offset-2 transition-colors hover:bg-wash aria-[current=page]:bg-wash aria-[current=page]:font-medium pointer-coarse:h-11";
