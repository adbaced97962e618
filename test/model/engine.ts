// As much of Pulumi's engine as decides what a provider is asked, and in which order: checks one at a time,
// creates and updates side by side, deletes last, and only if nothing failed or the run is to go on.
import { identityOf, UNDEPLOYED_ID } from "../../provider/lifecycle/program";

/** What passes between the engine and a provider is copied, and loses its undefined fields. */
const overTheWire = (value) => JSON.parse(JSON.stringify(value));

export function inputsFor(stack, id, args) {
  const urn = `urn:pulumi:stack${stack}::model::pulumi-nodejs:dynamic/route53:Record::${id}`;
  return overTheWire({ ...args, __context: { urn, defaultOwner: `owner${stack}` } });
}

/** `state` is changed in place as operations end, like a checkpoint. `alive` is false once the run is killed. */
export function engine(state, provider, alive, onWritten) {
  const errors = [];
  const attempt = (id, operation, record) =>
    operation.then(
      (result) => alive() && record(result && overTheWire(result)),
      (error) => {
        if (error.stack !== error.message) throw error;
        errors.push({ id, message: error.message });
      },
    );
  const forget = (resource) => state.splice(state.indexOf(resource), 1);

  const refresh = () =>
    Promise.all(
      state.map((resource) =>
        attempt(resource.id, provider.read(resource.token, resource.outputs), ({ id, props, inputs }) =>
          id ? Object.assign(resource, { outputs: props, inputs }) : forget(resource),
        ),
      ),
    );

  /** The steps that a program takes. A resource that fails its check is left out, with an error. */
  async function plan(program) {
    const steps = [];
    for (const { id, news, replace } of program) {
      const old = state.find((resource) => resource.id === id && !resource.replaced);
      const { inputs, failures } = overTheWire(await provider.check(old?.inputs ?? {}, news));
      if (failures.length > 0) {
        errors.push({ id, message: failures[0].reason, invalid: true });
        continue;
      }
      const { changes, replaces } = old ? await provider.diff(old.token, old.outputs, inputs) : {};
      const kind = !old || replace || replaces.length > 0 ? "create" : changes ? "update" : "same";
      steps.push({ id, old, inputs, kind });
    }
    return steps;
  }

  function take({ id, old, inputs, kind }) {
    if (kind === "same") return (old.inputs = inputs);
    const operation = kind === "update" ? provider.update(old.token, old.outputs, inputs) : provider.create(inputs);
    return attempt(id, operation, ({ id: token, outs: outputs }) => {
      if (kind === "update") Object.assign(old, { inputs, outputs });
      else state.push({ id, token, inputs, outputs });
      if (kind === "create" && old) old.replaced = true;
      onWritten(id, outputs);
    });
  }

  /** Resources that the engine leaves as they are. The program tells the provider of those with no outputs. */
  async function skip(resources, program, { kind, checksSkipped }) {
    const failure = kind === "upstream fails";
    if (failure && resources.length > 0) errors.push({ message: "the upstream failed" });
    if (failure && checksSkipped) {
      const withUnknowns = ({ targets, values, __context, ...news }) => ({
        ...news,
        __context: { ...__context, run: { unknown: [targets ? "targets" : "values"] } },
      });
      await plan(resources.map((resource) => ({ ...resource, news: withUnknowns(resource.news) })));
    }
    const records = resources
      .filter(({ id }) => failure || !state.some((old) => old.id === id && !old.replaced))
      .map(({ news }) => identityOf(news));
    const beside = program.map(({ news }) => news.__context.urn);
    await provider.read(UNDEPLOYED_ID, { __undeployed: overTheWire({ records, beside }) });
  }

  /** `onPlanned` sees what the preview of an untroubled run would show. */
  async function up(program, onPlanned, { trouble, continueOnError } = {}) {
    const isTargeted = ({ id }) => trouble?.kind !== "targeted" || trouble.ids.includes(id);
    const isSkipped = ({ id }) =>
      !isTargeted({ id }) || (trouble?.kind === "upstream fails" && trouble.ids.includes(id));
    const steps = await plan(program.filter((resource) => !isSkipped(resource)));
    const isUnwanted = ({ id, replaced }) => replaced || !program.some((resource) => resource.id === id);
    if (trouble) await skip(program.filter(isSkipped), program, trouble);
    else if (errors.length === 0) onPlanned?.(steps, state.filter(isUnwanted));
    await Promise.all(steps.map(take));
    if (errors.some(({ invalid }) => invalid || !continueOnError) || !alive()) return;
    const unwanted = state.filter(isUnwanted).filter(isTargeted);
    await Promise.all(
      unwanted.map((resource) =>
        attempt(resource.id, provider.delete(resource.token, resource.outputs), () => forget(resource)),
      ),
    );
  }

  return { refresh, plan, up, errors };
}
