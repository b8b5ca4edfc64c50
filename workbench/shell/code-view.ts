export { codeView } from "./cells.ts";
