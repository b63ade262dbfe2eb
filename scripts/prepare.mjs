// npm runs this before it packs the project and when it installs it from a git URL: both need a build.
// It also runs it after each install in the checkout, which does not.
import { realpathSync } from "node:fs";
import { root } from "./project.mjs";
import { bringUpToDate } from "./up-to-date.mjs";

const { npm_command: command, npm_config_local_prefix: project = root } = process.env;

if (command === "pack" || command === "publish" || realpathSync(project) !== root) await bringUpToDate();
