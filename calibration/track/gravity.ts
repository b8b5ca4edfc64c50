export { ACCELERATION } from "./track.ts";
