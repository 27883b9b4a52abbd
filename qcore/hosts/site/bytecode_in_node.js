// Run by bytecode.py, in a folder that holds Pyodide and packages.zip. It leaves bytecode.zip there.
import { readFileSync, writeFileSync } from "node:fs";

const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url));
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync("packages.zip")), "zip", { extractDir });
pyodide.pyimport("qcore.hosts.site.bytecode_in_pyodide").compile_what_is_used("/bytecode.zip");
writeFileSync("bytecode.zip", pyodide.FS.readFile("/bytecode.zip"));
