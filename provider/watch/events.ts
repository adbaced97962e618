// What the engine's events say about one run.
import type { EngineEvent, StepEventMetadata, StepEventStateMetadata } from "@pulumi/pulumi/automation";
import { onePerCause } from "../base/alike";
import { RECORD_TYPE } from "../lifecycle/state";
import { at, textAt } from "../kubernetes/objects/manifest";
import { changeLines } from "../cli/diff/lines";
import type { StoredResource } from "../inspect/stored-resource";
import { targetPattern } from "./targets";

/** The key that marks a secret among a resource's properties. */
const SPECIAL = "4dabf18193072939515e22adb298388d";
const WRITES = ["create", "update", "delete", "replace", "delete-replaced"];
/** How the error of a record begins. */
const RECORD_NAME = /^(\S+\.\S+): /;

/** As a preview shows it, with no secret. */
function shown(state: StepEventStateMetadata | undefined): StoredResource | undefined {
  const hide = (_: string, value: unknown): unknown => (at(value, SPECIAL) === undefined ? value : "[secret]");
  return state ? (JSON.parse(JSON.stringify(state, hide)) as StoredResource) : undefined;
}

export class RunEvents {
  readonly warnings = new Set<string>();
  /** Each resource that the program has or the stack had. */
  readonly resources: { readonly urn: string; readonly parent?: string }[] = [];
  /** The records that stayed as they were, but for protected ones. */
  readonly unchanged = new Set<string>();
  /** Of the targeted records, by URN. */
  readonly statuses = new Map<string, string | undefined>();
  /** When the last write of a record ended, by `performance.now`. */
  committedAt?: number;
  /** Whether the stack's configuration or an AWS provider holds keys, which may expire between two runs. */
  hasKeys = false;
  /** Whether a policy pack judges the run. */
  hasPolicies = false;
  /** The resources that a mandatory policy has refused. */
  readonly refused = new Set<string>();
  /** The records that were published, and logged, ahead of the run. */
  readonly logged = new Set<string>();
  private readonly failures = new Set<string>();
  private readonly writes: StepEventMetadata[] = [];
  private readonly targeted: RegExp;

  constructor(private readonly components: readonly string[]) {
    this.targeted = targetPattern(components);
  }

  add(event: EngineEvent): void {
    const { preludeEvent, diagnosticEvent, resourcePreEvent, resOutputsEvent, policyEvent } = event;
    if (policyEvent?.enforcementLevel === "mandatory" && policyEvent.resourceUrn)
      this.refused.add(policyEvent.resourceUrn);
    // The SDK's types lack the first, and spell the second otherwise than the engine.
    const packs = at(event, "summaryEvent", "PolicyPacks") ?? {};
    if (policyEvent || "policyLoadEvent" in event || Object.keys(packs).length > 0) this.hasPolicies = true;
    if (diagnosticEvent?.severity === "error")
      this.failures.add(diagnosticEvent.message.trim().replace(/^error: /, ""));
    // The preview that finds the components has nothing to warn of that the run after it will not.
    if (diagnosticEvent?.severity === "warning" && this.components.length > 0)
      this.warnings.add(diagnosticEvent.message.trim());
    const begun = resourcePreEvent?.metadata;
    if (begun) this.resources.push({ urn: begun.urn, parent: (begun.new ?? begun.old)?.parent });
    const providerKey = begun?.type === "pulumi:providers:aws" && begun.new?.inputs.accessKey;
    if (preludeEvent?.config["aws:accessKey"] || providerKey) this.hasKeys = true;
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
    const status = textAt(step.new?.outputs, "status");
    if (op !== "delete-replaced") this.statuses.set(urn, status);
    if (op === "same" && !step.old?.protect) this.unchanged.add(urn);
    if (!WRITES.includes(op) || status === "blocked" || status === "unmanaged") return;
    this.writes.push(step);
    this.committedAt = performance.now();
  }

  /** One for each cause, however many records it has struck. */
  errors(): string[] {
    const failures = [...this.failures].map((message) => ({ subject: RECORD_NAME.exec(message)?.[1], message }));
    return onePerCause(failures).map(({ message }) => message);
  }

  /** Of the writes that went through, in a run that failed too. */
  changes(): string[] {
    const unlogged = this.writes.filter(({ urn, op }) => op.startsWith("delete") || !this.logged.has(urn));
    return changeLines(
      unlogged.map(({ op, urn, old, new: now }) => ({ op, urn, oldState: shown(old), newState: shown(now) })),
    );
  }
}
