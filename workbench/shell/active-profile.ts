export { constants, profile } from "./study.ts";
