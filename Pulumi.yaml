name: quickstart
description: Route 53 records for the Services and Ingresses of a cluster. `npm start` runs it on an emulator.
runtime: nodejs
main: examples/quickstart/index.ts
