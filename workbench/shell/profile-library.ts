export { otherProfiles } from "./study.ts";
