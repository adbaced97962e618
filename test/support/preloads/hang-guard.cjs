// Pulumi's runner formats every uncaught Error, a RunError too, with util.inspect(error, { colors: true }). On Node
// 20.20 that loops for over a minute when the stack has a frame like `node_modules/@pulumi/resource.ts`, as the stack
// of anything thrown in a resource's constructor does. A user would sit through it, so a test fails at once.
const util = require("node:util");

const ENDLESS_FRAME = /node_modules\/@[^/\n]+\/[^/\n]*$/m;

util.inspect = new Proxy(util.inspect, {
  apply(inspect, self, args) {
    const [value, options] = args;
    if (options?.colors && value instanceof Error && ENDLESS_FRAME.test(value.stack)) {
      console.error(`THIS ERROR HANGS PULUMI. Throw it with no frames: set its stack to its message.\n${value.stack}`);
      process.exit(1);
    }
    return Reflect.apply(inspect, self, args);
  },
});
