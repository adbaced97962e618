// As much of Pulumi's engine as decides what a provider is asked, and in which order: checks one at a time,
// creates and updates side by side, deletes last, and only if nothing failed or the run is to go on.
// It also says to the provider what the library's part of the program would.
import { isDeepStrictEqual } from "node:util";
import { identityOf, UNDEPLOYED_ID } from "../../provider/lifecycle/program";

/** The troubles that keep the values of some resources from coming in time. */
const HITS = ["upstream fails", "upstream is slow", "apply fails"];

export const isHitBy = ({ kind, ids = [] } = {}, id) =>
  kind === "targeted" ? !ids.includes(id) : HITS.includes(kind) && ids.includes(id);

const SECRET = "4dabf18193072939515e22adb298388d";

/** What passes between the engine and a provider is copied, and loses its undefined fields and its marks of secrecy. */
function overTheWire(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(overTheWire);
  if (value[SECRET]) return overTheWire(value.value);
  const copy = {};
  for (const key in value) if (value[key] !== undefined) copy[key] = overTheWire(value[key]);
  return copy;
}

/** Stacks in different backends can have one `name`. Their ids always differ. */
export const stackIdOf = ({ index }) => String(index).repeat(8);

export function inputsFor(stack, id, args, parentType = "") {
  const urn = `urn:pulumi:stack${stack.name}::model::${parentType}pulumi-nodejs:dynamic/route53:Record::${id}`;
  return overTheWire({
    ...args,
    __context: { urn, defaultOwner: `owner${stack.name}`, run: { stackId: stackIdOf(stack) } },
  });
}

const withRun = (news, more) => ({
  ...news,
  __context: { ...news.__context, run: { ...news.__context.run, ...more } },
});

/** Each record hears of the others at its name, whether or not their values ever come. */
function introduced(program) {
  return program.map((resource) => {
    const others = program.filter((other) => other !== resource && other.news.name === resource.news.name);
    const neighbours = overTheWire(others.map(({ news }) => identityOf(news)));
    return others.length > 0 ? { ...resource, news: withRun(resource.news, { neighbours }) } : resource;
  });
}

/** `state` is changed in place as operations end, like a checkpoint. `alive` is false once the run is killed. */
export function engine(state, provider, { alive, onWritten, onDeleting }) {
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
  const stored = (id) => state.find((resource) => resource.id === id && !resource.replaced);
  const tell = (word) => provider.read(UNDEPLOYED_ID, { __undeployed: overTheWire(word) });

  const refresh = () =>
    Promise.all(
      state.map((resource) =>
        attempt(resource.id, provider.read(resource.token, resource.outputs), ({ id, props, inputs }) =>
          id ? Object.assign(resource, { outputs: props }, inputs && { inputs }) : forget(resource),
        ),
      ),
    );

  /** The steps that a program takes. A resource that fails its check is left out, with an error. */
  async function plan(program) {
    const steps = [];
    for (const { id, news, replace, aliases = [] } of program) {
      const old = [id, ...aliases].map(stored).find(Boolean);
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
    if (kind === "same") return Object.assign(old, { id, inputs });
    const operation = kind === "update" ? provider.update(old.token, old.outputs, inputs) : provider.create(inputs);
    return attempt(id, operation, ({ id: token, outs: outputs }) => {
      if (kind === "update") Object.assign(old, { id, inputs, outputs });
      else state.push({ id, token, inputs, outputs });
      if (kind === "create" && old) old.replaced = true;
      onWritten(id, outputs);
    });
  }

  /** An older engine checks a resource that it goes on to skip. */
  function checkSkipped(resources) {
    const withUnknowns = ({ targets, values, ...news }) => withRun(news, { unknown: [targets ? "targets" : "values"] });
    return plan(resources.map((resource) => ({ ...resource, news: withUnknowns(resource.news) })));
  }

  /** The program sees from the outputs of an untargeted resource whether it is the record that was asked for. */
  function tellOfUntargeted(resources) {
    const isAsAsked = ({ id, news }) =>
      stored(id) && isDeepStrictEqual(identityOf(news), identityOf(stored(id).outputs));
    return tell({ records: resources.filter((resource) => !isAsAsked(resource)).map(({ news }) => identityOf(news)) });
  }

  /** `onPlanned` sees what the preview of an untroubled run would show. */
  async function up(declared, onPlanned, { trouble, continueOnError } = {}) {
    const { kind, ids = [], checksSkipped } = trouble ?? {};
    const isTargeted = ({ id }) => kind !== "targeted" || ids.includes(id);
    const isHit = ({ id }) => isHitBy(trouble, id);
    // What an `apply` would have made is never heard of.
    const program = introduced(kind === "apply fails" ? declared.filter((resource) => !isHit(resource)) : declared);
    const hit = program.filter(isHit);
    const steps = await plan(program.filter((resource) => !hit.includes(resource)));
    const isUnwanted = ({ id, replaced }) =>
      replaced || !program.some((resource) => resource.id === id || resource.aliases?.includes(id));
    if (!trouble && errors.length === 0) onPlanned?.(steps, state.filter(isUnwanted));
    if (kind === "targeted") await tellOfUntargeted(hit);
    if (kind === "upstream fails" && checksSkipped) await checkSkipped(hit);
    await Promise.all(steps.map(take));
    if (kind === "upstream is slow" && errors.length === 0) await Promise.all((await plan(hit)).map(take));
    if (kind === "upstream fails" || kind === "apply fails") errors.push({ message: "the upstream failed" });
    if (errors.some(({ invalid }) => invalid || !continueOnError) || !alive()) return;
    if (errors.length > 0) await tell({ failed: true });
    onDeleting(errors.length > 0);
    const unwanted = state.filter(isUnwanted).filter(isTargeted);
    await Promise.all(
      unwanted.map((resource) =>
        attempt(resource.id, provider.delete(resource.token, resource.outputs), () => forget(resource)),
      ),
    );
  }

  return { refresh, plan: (program) => plan(introduced(program)), up, errors };
}
