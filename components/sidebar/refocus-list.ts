/** After a change that may have removed the row that had the focus. */
export function refocusList(): void {
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body) return;
    document.querySelector<HTMLElement>("nav li a")?.focus({ preventScroll: true });
  });
}
