import { serveTasks } from "./serve-tasks.ts";

const modules = import.meta.glob(["./tasks/*.ts", "!**/*.test.ts"]);

serveTasks(async (name) => modules[`./tasks/${name}.ts`]?.(), self as unknown as Worker);
