// Offers the MCP server to VS Code's agents. Its tools take a `project` for any other folder.
import { Disposable, EventEmitter, lm, McpStdioServerDefinition, workspace } from "vscode";
import type { Server } from "./server";

export function offerToAgents(server: Server): Disposable {
  const changed = new EventEmitter<void>();
  const announce = () => {
    changed.fire();
  };
  return Disposable.from(
    changed,
    server.onDidChange(announce),
    workspace.onDidChangeWorkspaceFolders(announce),
    lm.registerMcpServerDefinitionProvider("godocent", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        if (!server.program) {
          return [];
        }
        const command = ["mcp", "--lean"];
        const definition = new McpStdioServerDefinition("godocent", server.program, command);
        definition.cwd = workspace.workspaceFolders?.[0]?.uri;
        return [definition];
      },
    }),
  );
}
