// The empty page in which the panel runs an HTML file. Only the policy of the page around a frame can keep it from
// navigating, and the app's has to allow frames. So this page allows none, and holds the file in a second frame, which
// inherits its policy. It has no content of its own, so no address runs a file outside the panel.
import type { ServerResponse } from "node:http";
import { PAGE_SANDBOX } from "../protocol/page-frame.ts";

const POLICY = [
  `sandbox ${PAGE_SANDBOX}`,
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' blob: data:",
  "style-src 'unsafe-inline' data:",
  "img-src blob: data:",
  "media-src blob: data:",
  "font-src data:",
  "form-action 'none'",
].join("; ");

/** Goes before the file, so that an ordinary page works in a sandbox. Safety does not rest on it. */
const PRELUDE = `<base href="about:srcdoc"><script>{
  // A sandbox throws at the mention of storage. This one lasts until the page runs again.
  for (const name of ["localStorage", "sessionStorage"]) {
    const value = Object.create({
      getItem: (key) => (Object.hasOwn(value, key) ? value[key] : null),
      setItem: (key, text) => void (value[key] = String(text)),
      removeItem: (key) => void delete value[key],
      clear: () => Object.keys(value).forEach(value.removeItem),
      key: (at) => Object.keys(value)[at] ?? null,
      get length() { return Object.keys(value).length; },
    });
    Object.defineProperty(window, name, { value });
  }
  const refused = () => parent.postMessage("refused", "*");
  addEventListener("securitypolicyviolation", refused);
  addEventListener("error", ({ target }) => target instanceof Element && refused(), true);
  // A form or link that is refused would leave an error page in place of this one.
  addEventListener("submit", (event) => event.target.method === "dialog" || event.preventDefault());
  addEventListener("click", (event) => {
    const href = event.target.closest?.("a[href]")?.getAttribute("href");
    if (href === undefined || event.defaultPrevented || /^(#|javascript:)/i.test(href)) return;
    event.preventDefault();
    refused();
  });
}</script>`;

const PAGE = `<!doctype html><html lang="en"><title>Preview</title>
<style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style>
<body><script>
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return data === "refused" && parent.postMessage(data, "*");
    const frame = document.createElement("iframe");
    frame.title = "The page";
    frame.srcdoc = ${JSON.stringify(PRELUDE).replaceAll("<", "\\u003c")} + data;
    document.body.replaceChildren(frame);
  });
  addEventListener("securitypolicyviolation", () => {
    // The browser has put its own error page there.
    document.body.replaceChildren();
    parent.postMessage("left", "*");
  });
</script>`;

export function servePageFrame(response: ServerResponse): void {
  response.writeHead(200, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": POLICY,
    "referrer-policy": "no-referrer",
    "x-dns-prefetch-control": "off",
  });
  response.end(PAGE);
}
