name: two-clusters
description: Two clusters behind one name, by weight
runtime: nodejs
main: index.ts
