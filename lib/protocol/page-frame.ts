// What the file panel and the frame that runs an HTML file agree on. The panel posts the HTML to the frame.

export const PAGE_FRAME_PATH = "/frame";

/** Without `allow-forms` a form's own script would never hear it submitted. The frame's policy lets none be sent. */
export const PAGE_SANDBOX = "allow-scripts allow-forms";

/** All that the frame ever posts back: the page was refused something from outside, or tried to go elsewhere. */
export type PageNews = "refused" | "left";
