// Loaded into the app with --require. It keeps what a disk would have after a power cut at worst: each file as it was
// when it was last synced, and each folder with the names that it had when it was.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { join } = require("node:path");

/** A file keeps this through a rename, and a later file with the same number has another. */
const identity = ({ ino, birthtimeNs }) => `${ino}-${birthtimeNs}`;
const identityOf = (path) => identity(fs.statSync(path, { bigint: true }));

function record(disk, path) {
  const kept = join(disk, identityOf(path));
  if (fs.statSync(path).isDirectory()) {
    const entries = fs.readdirSync(path, { withFileTypes: true });
    const names = entries
      .filter((entry) => entry.isFile() || entry.isDirectory())
      .map((entry) => [entry.name, identityOf(join(path, entry.name)), entry.isDirectory()]);
    fs.writeFileSync(`${kept}.new`, JSON.stringify(names));
  } else fs.copyFileSync(path, `${kept}.new`);
  fs.renameSync(`${kept}.new`, kept);
}

/** Fills `target` with what is left of the folder that had this identity. */
function rebuild(disk, folder, target) {
  fs.mkdirSync(target, { recursive: true });
  if (!fs.existsSync(join(disk, folder))) return;
  for (const [name, kept, isFolder] of JSON.parse(fs.readFileSync(join(disk, folder), "utf8"))) {
    if (isFolder) rebuild(disk, kept, join(target, name));
    else if (fs.existsSync(join(disk, kept))) fs.copyFileSync(join(disk, kept), join(target, name));
    else fs.writeFileSync(join(target, name), "");
  }
}

if (process.env.RECORDING_DISK) {
  fs.fsyncSync = fs.fdatasyncSync = (file) => record(process.env.RECORDING_DISK, `/proc/self/fd/${file}`);
  syncBuiltinESMExports();
}

module.exports = { identityOf, rebuild };
