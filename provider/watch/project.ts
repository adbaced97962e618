// The Pulumi commands of the watcher, through the Automation API.
import { resolve } from "node:path";
import {
  ConcurrentUpdateError,
  LocalWorkspace,
  Stack,
  StackNotFoundError,
  type EngineEvent,
} from "@pulumi/pulumi/automation";
import { messageOf, quoted, UserError } from "../base/errors";
import { WATCHER_VARIABLE, type Watcher } from "./channel";
import { NO_TARGETS, targetsOf } from "./targets";

export interface Command {
  readonly watcher: Watcher;
  readonly refresh: boolean;
  /** Has Pulumi finish the steps in progress, save the state and release its lock. */
  readonly cancel: AbortSignal;
  readonly onEvent: (event: EngineEvent) => void;
}

export interface Failure {
  readonly locked: boolean;
  readonly stderr: string;
}

async function workspaceIn(workDir: string): Promise<LocalWorkspace> {
  const workspace = await LocalWorkspace.create({ envVars: { PULUMI_SKIP_UPDATE_CHECK: "true" }, workDir });
  await workspace.projectSettings().catch(() => {
    throw new UserError(`${quoted(workDir)} has no Pulumi.yaml that can be read. Give the project's folder as --cwd.`);
  });
  return workspace;
}

export class Project {
  private constructor(private readonly stack: Stack) {}

  static async open(folder: string, stackName: string | undefined): Promise<Project> {
    const workspace = await workspaceIn(resolve(folder));
    const name = stackName ?? (await workspace.stack())?.name;
    if (name === undefined) throw new UserError("No stack is selected. Name one with --stack.");
    // Every command names the stack. Selecting it too would redirect the user's own next `pulumi up`.
    workspace.selectStack = async () => {};
    const stack = await Stack.select(name, workspace);
    // `up` ends by calling these: three more commands, which decrypt every secret, for a result that is not used.
    return new Project(Object.assign(stack, { outputs: async () => ({}), info: async () => undefined }));
  }

  get stackName(): string {
    return this.stack.name;
  }

  /** With no components it is a preview of nothing, which takes no lock. Otherwise it is an `up` of those. */
  async run({ watcher, refresh, cancel, onEvent }: Command): Promise<Failure | undefined> {
    this.stack.workspace.envVars[WATCHER_VARIABLE] = JSON.stringify(watcher);
    let stderr = "";
    // The Automation API never removes its listener from a signal, so each command gets a signal of its own.
    const own = new AbortController();
    const abort = (): void => own.abort();
    cancel.addEventListener("abort", abort);
    const options = {
      color: "never",
      suppressOutputs: true,
      signal: own.signal,
      onEvent,
      onError: (text: string) => void (stderr += text),
    } as const;
    try {
      if (watcher.components.length === 0) await this.stack.preview({ ...options, target: NO_TARGETS });
      else {
        const target = watcher.components.flatMap(targetsOf);
        await this.stack.up({ ...options, target, refresh, message: "kube-route53 watch" });
      }
      return undefined;
    } catch (error) {
      if (error instanceof StackNotFoundError) {
        throw new UserError(`There is no stack ${quoted(this.stackName)}. Check --stack and the backend.`);
      }
      return { locked: error instanceof ConcurrentUpdateError, stderr: stderr || messageOf(error) };
    } finally {
      cancel.removeEventListener("abort", abort);
    }
  }
}
