name: trial
description: The library's main job, below one name of a real zone
runtime: nodejs
main: index.ts
