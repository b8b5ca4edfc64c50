export { rehearse } from "../../../engine/game/practice.ts";
