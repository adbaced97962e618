// NODE_COMPILE_CACHE for Node 20, which lacks it. Each Pulumi command starts several Node processes, and compiling
// their dependencies is a third of its cost. The package's own files go through Node's loader untouched.
const { hash } = require("node:crypto");
const fs = require("node:fs");
const Module = require("node:module");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

const SMALLEST_WORTH_CACHING = 2000;
const folder = join(process.env.NODE_COMPILE_CACHE, process.version);

function isCacheable(source, file, format) {
  if (format === "module" || source.length < SMALLEST_WORTH_CACHING || !file.includes("node_modules")) return false;
  // import() does not work in a script made from cached data. In the compiler it occurs only as text.
  return file.endsWith("typescript.js") || !/\bimport\(/.test(source);
}

function cachedScript(source, filename) {
  const entry = join(folder, hash("sha1", source));
  const cachedData = fs.existsSync(entry) ? fs.readFileSync(entry) : undefined;
  const script = new Script(Module.wrap(source), { filename, cachedData });
  if (cachedData === undefined || script.cachedDataRejected) {
    // Later, so that the functions which run while loading are in it too.
    setImmediate(() => {
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(`${entry}.${process.pid}`, script.createCachedData());
      fs.renameSync(`${entry}.${process.pid}`, entry);
    });
  }
  return script;
}

if (Module.enableCompileCache === undefined) {
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (source, file, format) {
    let script;
    try {
      if (isCacheable(source, file, format)) script = cachedScript(source, file);
    } catch (error) {
      // A shebang or module syntax, which Node's loader deals with.
      if (!(error instanceof SyntaxError)) throw error;
    }
    if (script === undefined) return compile.call(this, source, file, format);
    const wrapper = script.runInThisContext();
    return wrapper.call(this.exports, this.exports, Module.createRequire(file), this, file, dirname(file));
  };
}
