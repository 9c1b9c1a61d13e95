// Tells when the versions that a project pins may have changed.
import { Disposable, workspace } from "vscode";

const PAUSE_MS = 400; // `go get` writes several files, and the editor then reloads them.

export function onDidChangePins(listener: () => unknown): Disposable {
  let timer: NodeJS.Timeout | undefined;
  const changed = () => {
    clearTimeout(timer);
    timer = setTimeout(listener, PAUSE_MS);
  };
  const files = workspace.createFileSystemWatcher("**/{go.mod,go.work}");
  return Disposable.from(
    files,
    files.onDidChange(changed),
    files.onDidCreate(changed),
    files.onDidDelete(changed),
    // The server reads an open file from the editor, which learns of a change later than we do.
    workspace.onDidChangeTextDocument(({ document }) => {
      if (["go.mod", "go.work"].includes(document.languageId) && !document.isDirty) {
        changed();
      }
    }),
  );
}
