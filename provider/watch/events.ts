// What the engine's events say about one run.
import type { EngineEvent, StepEventMetadata, StepEventStateMetadata } from "@pulumi/pulumi/automation";
import { RECORD_TYPE } from "../lifecycle/state";
import { at, textAt } from "../kubernetes/objects/manifest";
import { changeLines } from "../cli/diff/lines";
import type { StoredResource } from "../inspect/stored-resource";
import { targetPattern } from "./targets";

/** The key that marks a secret among a resource's properties. */
const SPECIAL = "4dabf18193072939515e22adb298388d";
const WRITES = ["create", "update", "delete", "replace", "delete-replaced"];

/** As a preview shows it. */
function withoutSecrets(state: StepEventStateMetadata | undefined): StoredResource | undefined {
  const hide = (_: string, value: unknown): unknown => (at(value, SPECIAL) === undefined ? value : "[secret]");
  return state ? (JSON.parse(JSON.stringify(state, hide)) as StoredResource) : undefined;
}

export class RunEvents {
  readonly errors = new Set<string>();
  readonly warnings = new Set<string>();
  /** Each resource that the program has or the stack had. */
  readonly resources: { readonly urn: string; readonly parent?: string }[] = [];
  /** The records that stayed as they were, but for protected ones. */
  readonly unchanged = new Set<string>();
  /** Of the targeted records, by URN. */
  readonly statuses = new Map<string, string | undefined>();
  /** When the last write of a record ended, by `performance.now`. */
  committedAt?: number;
  private readonly writes: StepEventMetadata[] = [];
  private readonly targeted: RegExp;

  constructor(private readonly components: readonly string[]) {
    this.targeted = targetPattern(components);
  }

  add({ diagnosticEvent, resourcePreEvent, resOutputsEvent }: EngineEvent): void {
    if (diagnosticEvent?.severity === "error") this.errors.add(diagnosticEvent.message.trim());
    // The preview that finds the components has nothing to warn of that the run after it will not.
    if (diagnosticEvent?.severity === "warning" && this.components.length > 0)
      this.warnings.add(diagnosticEvent.message.trim());
    const begun = resourcePreEvent?.metadata;
    if (begun) this.resources.push({ urn: begun.urn, parent: (begun.new ?? begun.old)?.parent });
    if (resOutputsEvent) this.finished(resOutputsEvent.metadata);
  }

  private finished(step: StepEventMetadata): void {
    const { op, urn, type } = step;
    if (type.startsWith("pulumi:providers:") && WRITES.includes(op) && !/::default(_\w*)?$/.test(urn)) {
      this.warnings.add(
        `The provider ${urn} had a change waiting. Pulumi stores that in any run, whatever its targets.`,
      );
    }
    if (type !== RECORD_TYPE || !this.targeted.test(urn)) return;
    if (op !== "delete-replaced") this.statuses.set(urn, textAt(step.new?.outputs, "status"));
    if (op === "same" && !step.old?.protect) this.unchanged.add(urn);
    if (!WRITES.includes(op)) return;
    this.writes.push(step);
    this.committedAt = performance.now();
  }

  /** Of the writes that went through, in a run that failed too. */
  changes(): string[] {
    return changeLines(
      this.writes.map(({ op, urn, ...step }) => ({
        op,
        urn,
        oldState: withoutSecrets(step.old),
        newState: withoutSecrets(step.new),
      })),
    );
  }
}
