// Applies an upgrade: runs `go get` as a task, so that it has a terminal and needs no shell.
import { isAbsolute } from "node:path";
import { ProcessExecution, Task, tasks, TaskScope, window, workspace } from "vscode";
import { explain } from "./server";

// No flag, no pattern, and nothing that a task would take for a variable.
const MODULE_AT_VERSION = /^[A-Za-z0-9][\w.~+/-]*@[A-Za-z0-9][\w.+-]*$/;

export interface GoGet {
  folder: string;
  get: string[];
}

/** Runs each in turn, and stops at one that fails. */
export async function goGet(...runs: GoGet[]): Promise<void> {
  const problem = runs.map(problemWith).find(Boolean);
  if (problem) {
    void window.showWarningMessage(explain(problem));
    return;
  }
  for (const each of runs) {
    if ((await run(each)) !== 0) {
      return;
    }
  }
}

function problemWith({ folder, get }: GoGet): string | undefined {
  if (!workspace.isTrusted) {
    return "go get runs only in a trusted workspace.";
  }
  if (!isAbsolute(folder) || folder.includes("${")) {
    return `go get cannot be run in the folder "${folder}".`;
  }
  const odd = get.length ? get.find((each) => !MODULE_AT_VERSION.test(each)) : "";
  return odd === undefined ? undefined : `go get was not run: "${odd}" is no module@version.`;
}

function run({ folder, get }: GoGet): Promise<number | undefined> {
  const command = new ProcessExecution("go", ["get", ...get], { cwd: folder });
  const task = new Task({ type: "godocent" }, TaskScope.Workspace, "go get", "godocent", command, []);
  return new Promise((resolve, reject) => {
    const watch = tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      if (execution.task.definition.type === "godocent") {
        watch.dispose();
        resolve(exitCode);
      }
    });
    tasks.executeTask(task).then(undefined, reject);
  });
}
