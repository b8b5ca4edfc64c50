export { confirmed } from "./notify.ts";
