// Pulumi's SDK loads a compiler and npm's installer in every process, for a closure serializer that few test programs
// use. That is a third of a command's cost, so here they load on first use.
const Module = require("node:module");

const load = Module._load;

Module._load = function (request, parent, isMain) {
  const isHeavy = request === "@npmcli/arborist" || request.endsWith("/typescript-shim");
  if (!isHeavy || !/runtime[\\/]closure/.test(parent?.filename ?? "")) return load.call(this, request, parent, isMain);
  let loaded;
  return new Proxy({}, { get: (_, key) => key === "__esModule" || (loaded ??= load.call(this, request, parent))[key] });
};
