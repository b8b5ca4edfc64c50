export { download } from "./files.ts";
