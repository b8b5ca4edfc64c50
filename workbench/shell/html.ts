export { html } from "../../reports/html.ts";
