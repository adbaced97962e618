name: watch
description: Records that follow a cluster between deployments
runtime: nodejs
main: index.ts
