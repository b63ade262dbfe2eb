// One gesture does one thing. A control often goes when it is pressed, and another takes its place or its focus: Send
// slides under Stop, the next question replaces the last. The rest of a double click, a double tap or a held key is
// kept from that other control here, for the whole page, so that no control has to think of it.

const CONTROLS = "button, a, input, select, textarea, label, summary, dialog, [role=option], [role=menuitem]";
const TWICE_MS = 400;
const FINGER_PX = 24;

/** A button's `name` is kept because React can turn the same element into another button. */
type Control = { element: HTMLElement | null; name?: string | null };

function controlOf({ target }: Event): Control {
  const element = target instanceof Element ? target.closest<HTMLElement>(CONTROLS) : null;
  return { element, name: element?.matches("button") ? (element.ariaLabel ?? element.textContent) : undefined };
}

/** A button that is drawn anew at each press, such as Next branch, says with `data-control` that it is still itself. */
function isSame(one: Control, other: Control): boolean {
  const lasting = one.element?.dataset.control;
  if (lasting) return lasting === other.element?.dataset.control;
  return one.element === other.element && one.name === other.name;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function guardPointer(signal: AbortSignal): void {
  const early = { capture: true, signal };
  let press: PointerEvent | undefined;
  let tappedTwice = false;
  let aimedAt: Control = { element: null };
  let stray = false;

  function onPointerDown(event: PointerEvent): void {
    tappedTwice =
      press !== undefined &&
      event.timeStamp - press.timeStamp < TWICE_MS &&
      Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < FINGER_PX;
    press = event;
  }
  function onMouseDown(event: MouseEvent): void {
    // Clicks are counted by the system, at the speed that the person has set. Safari does not count taps.
    const again = press?.pointerType === "mouse" ? event.detail > 1 : tappedTwice;
    if (!again) aimedAt = controlOf(event);
    stray = !isSame(aimedAt, controlOf(event));
    if (stray) swallow(event);
  }
  function onClick(event: MouseEvent): void {
    // A click by keyboard or by a script has no count.
    if (stray && event.detail > 0) swallow(event);
    stray = false;
  }
  addEventListener("pointerdown", onPointerDown, early);
  addEventListener("mousedown", onMouseDown, early);
  addEventListener("click", onClick, early);
}

function guardKeys(signal: AbortSignal): void {
  const early = { capture: true, signal };
  /** `handedTo` is where that press sent the focus. */
  let first: { key: string; at: number; control: Control; handedTo?: Element | null } | undefined;
  let stray = false;

  function isStray(event: KeyboardEvent): boolean {
    // Esc twice is how people back out of two things, and the second may be their Stop.
    if (event.key === "Escape") return event.repeat;
    if (event.key !== first?.key || isSame(first.control, controlOf(event))) return false;
    if (event.repeat) return true;
    // Twice on a menu's button is the quick way to its first item.
    if (first.control.element?.ariaHasPopup === "menu") return false;
    return event.timeStamp - first.at < TWICE_MS && event.target === first.handedTo;
  }
  function onKeyDown(event: KeyboardEvent): void {
    stray = isStray(event);
    if (stray) swallow(event);
    else if (event.key !== "Enter" && event.key !== " ") first = undefined;
    else first = { key: event.key, at: event.timeStamp, control: controlOf(event) };
  }
  function noteFocus(): void {
    if (first) first.handedTo = document.activeElement;
  }
  function forget(): void {
    first = undefined;
  }
  addEventListener("keydown", onKeyDown, early);
  // Space presses a button when it comes up.
  addEventListener("keyup", (event) => stray && swallow(event), early);
  addEventListener("keyup", noteFocus, { signal });
  addEventListener("click", noteFocus, { signal });
  addEventListener("input", forget, early);
  addEventListener("pointerdown", forget, early);
}

/** Returns how to end it. */
export function guardGestures(): () => void {
  const listening = new AbortController();
  guardPointer(listening.signal);
  guardKeys(listening.signal);
  return () => listening.abort();
}
