// Compiles src/ into dist/. npm runs this before it packs or links the package.
import { execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";

const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

// npm installs no dependency of a package that it packs, or links from a path.
if (!existsSync("node_modules/typescript")) {
  run("npm ci --prefix . --global=false --dry-run=false --ignore-scripts --include=dev");
}
rmSync("dist", { recursive: true, force: true });
run("node node_modules/typescript/bin/tsc");
