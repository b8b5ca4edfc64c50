export { dropZone, fileButton } from "./files.ts";
