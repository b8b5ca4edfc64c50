export { answerFor } from "../../../calibration/player/potting.ts";
