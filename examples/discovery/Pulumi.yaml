name: discovery
description: Records for what a live cluster holds
runtime: nodejs
main: index.ts
