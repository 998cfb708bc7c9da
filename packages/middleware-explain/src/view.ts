// Shows an explanation. Nothing here needs Node, so a browser can use it too.
export { type HtmlOptions, renderCallHtml, renderHtml } from "./view/html.ts";
export { selectCall } from "./view/outline.ts";
export { STYLES } from "./view/styles.ts";
export { renderText, type TextOptions } from "./view/text.ts";
