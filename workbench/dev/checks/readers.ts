/** The long check of the readers: `tsx workbench/dev/checks/readers.ts [inputs to fuzz]`. */
import { fuzzSheets, fuzzTracks } from "./readers-fuzz.ts";

const runs = Number(process.argv[2] ?? 3000);

console.log("Damaged sheets:", await fuzzSheets(2, runs));
console.log("Damaged tracks:", await fuzzTracks(2, runs));
