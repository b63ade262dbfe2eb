#!/usr/bin/env node
// @ts-nocheck -- dist/ is there only after a build.
import "../dist/cli.js";
