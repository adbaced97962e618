name: split-horizon
description: A platform component with a public and a private zone
runtime: nodejs
main: index.ts
