export { savedSignal } from "./study.ts";
