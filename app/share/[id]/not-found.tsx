/** The layout has the words. */
export default function ClosedLink(): null {
  return null;
}
