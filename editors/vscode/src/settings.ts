// What the settings and the other extensions come to: which program runs, and in which mode.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { extensions, workspace } from "vscode";

export type Mode = "full" | "companion";

export function mode(): Mode {
  const chosen = workspace.getConfiguration("godocent").get<string>("mode");
  if (chosen === "full" || chosen === "companion") {
    return chosen;
  }
  // No event tells when an extension becomes active, but this one does with the first Go file.
  const hasGo = extensions.getExtension("golang.go") !== undefined;
  const usesGopls = workspace.getConfiguration("go").get("useLanguageServer") !== false;
  return hasGo && usesGopls ? "companion" : "full";
}

/** In an untrusted workspace, VS Code leaves out the workspace's value: see package.json. */
export function programName(): string {
  return workspace.getConfiguration("godocent").get<string>("path")?.trim() || "godocent";
}

/** Never looks in the working directory, which an untrusted workspace could have filled. */
export function findProgram(): string | undefined {
  const name = programName().replace(/^~(?=[\\/])/, homedir);
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local", "bin")];
  const paths = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  return paths
    .flatMap((path) => (process.platform === "win32" ? [`${path}.exe`, path] : [path]))
    .find((path) => isAbsolute(path) && isProgram(path));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
