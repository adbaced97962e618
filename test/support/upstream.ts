// `Upstream`, which every test program has in scope: a resource that stands for a load balancer, a cluster or whatever
// else a record depends on.
//
//   const lb = new Upstream("lb", { value: "192.0.2.1" });        // lb.value is unknown in the preview of a change
//   const lb = new Upstream("lb", { value: "192.0.2.1", fails: true });   // its create or update fails, in `up` only
//
// `value` may be any JSON. `replace: true` makes a change a replacement. Resource options are the third argument.

/** What the output of a run holds when an `Upstream` failed in it. */
export const UPSTREAM_FAILURE = "the upstream resource failed on purpose";

/** Given to the engine as text, because serializing a closure costs a second in every command. */
const PROVIDER = `exports.handler = () => {
  const outputs = ({ given: value, fails }) => {
    if (fails) throw new Error(${JSON.stringify(UPSTREAM_FAILURE)});
    return { value };
  };
  return {
    async diff(_id, olds, news) {
      const changes = news.fails === true || JSON.stringify(olds.value) !== JSON.stringify(news.given);
      return { changes, replaces: changes && news.replace ? ["given"] : [] };
    },
    create: async (inputs) => ({ id: "upstream", outs: outputs(inputs) }),
    update: async (_id, _olds, news) => ({ outs: outputs(news) }),
  };
};`;

/** The source text of the class. */
export const UPSTREAM_CLASS = `class Upstream extends pulumi.CustomResource {
  constructor(name, { value, ...args }, opts) {
    // An output that is also an input would be known in a preview.
    const inputs = { ...args, given: value, value: undefined, __provider: ${JSON.stringify(PROVIDER)} };
    super("pulumi-nodejs:dynamic:Resource", name, inputs, opts);
  }
}`;
