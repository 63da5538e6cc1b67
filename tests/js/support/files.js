// What is on the disk, found without asking any cleaner.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** Every file and link at or under the paths. No link is followed. */
export function filesUnder(paths) {
  return paths.flatMap((entry) => {
    const status = fs.lstatSync(entry, { throwIfNoEntry: false });
    if (status?.isFile() || status?.isSymbolicLink()) return [entry];
    if (!status?.isDirectory()) return [];
    return filesUnder(fs.readdirSync(entry).map((name) => path.join(entry, name)));
  });
}

export function isWithin(file, paths) {
  return paths.some((entry) => file === entry || file.startsWith(`${entry}/`));
}

/** The files' lengths, with hard links counted once. */
export function bytesOf(files) {
  const statuses = files.map((file) => fs.lstatSync(file));
  const lengths = new Map(statuses.map((status) => [status.ino, status.size]));
  return [...lengths.values()].reduce((sum, length) => sum + length, 0);
}

/** Remembers the files, and returns a function that lists those that have since changed or gone. */
export function watch(files) {
  const before = new Map(files.map((file) => [file, fingerprint(file)]));
  return () => files.filter((file) => fingerprint(file) !== before.get(file));
}

function fingerprint(file) {
  const status = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!status) return null;
  const content = status.isSymbolicLink() ? fs.readlinkSync(file) : fs.readFileSync(file);
  return `${status.mode} ${sha256(content)}`;
}

export function sha256(bytes) {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The files gathered by their first names below `top`, largest first, as lines for a person. */
export function summarize(files, top, depth = 3) {
  const groups = new Map();
  for (const file of files) {
    const name = path.relative(top, file).split("/").slice(0, depth).join("/");
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(file);
  }
  return [...groups]
    .map(([name, members]) => ({ name, bytes: bytesOf(members) }))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ name, bytes }) => `~/${name} (${bytes.toLocaleString("en")} bytes)`);
}
