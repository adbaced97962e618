name: failover
description: A stack for each cluster, with health checks that take a dead one out of DNS
runtime: nodejs
main: index.ts
