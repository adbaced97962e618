name: quickstart
description: Route 53 records for the Services and Ingresses in a file saved from kubectl
runtime: nodejs
main: index.ts
