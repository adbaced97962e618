name: helm-ingress
description: A wildcard for an ingress controller from a Helm chart
runtime: nodejs
main: index.ts
