export { pager } from "./inputs.ts";
