// Gives the program, the package and the plugins the `@pulumi/pulumi` that is installed in TEST_SDK_FOLDER.
const Module = require("node:module");

const paths = [process.env.TEST_SDK_FOLDER];
const resolve = Module._resolveFilename;

Module._resolveFilename = function (request, parent, isMain, options) {
  return resolve.call(this, request, parent, isMain, /^@pulumi\/pulumi(\/|$)/.test(request) ? { paths } : options);
};
