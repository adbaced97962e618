import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../../base/errors";
import { programError } from "../sdk/program-error";
import { stackId } from "../sdk/default-providers";

/** A component whose records are made once its arguments have resolved. */
export abstract class DnsComponent extends pulumi.ComponentResource {
  private publishing?: Promise<unknown>;

  protected constructor(type: string, name: string, opts: pulumi.ComponentResourceOptions) {
    // Arguments given to `super` enter state, and these may hold whole manifests or a kubeconfig.
    super(`kube-route53:index:${type}`, name, {}, opts);
    // The provider takes half a second to start, and can do so while the zones are looked up. The records report a failure.
    stackId().catch(() => undefined);
  }

  /** `dependsOn` a component waits for the children that exist once this has finished. */
  protected override async initialize(): Promise<void> {
    // It starts inside `super`, so let the constructor end first.
    await Promise.resolve();
    await this.publishing;
  }

  /**
   * Call it once, in the constructor, with the work that makes the children. It gives a way to make outputs of the result.
   * @internal
   */
  protected outputsOf<R>(work: Promise<R>): <T>(pick: (result: R) => pulumi.Input<T>) => pulumi.Output<T> {
    const publishing = work.catch((error: unknown) =>
      Promise.reject(error instanceof UserError ? programError(error.message) : error),
    );
    this.publishing = publishing;
    return <T>(pick: (result: R) => pulumi.Input<T>) => pulumi.output(publishing.then(pick)) as pulumi.Output<T>;
  }
}
