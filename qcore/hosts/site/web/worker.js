// Starts Pyodide, and hands it the page's letters. python.js is the other end.

let bell;
const canHearBells = readNow(URL.createObjectURL(new Blob(["bell"]))) !== undefined; // a server may forbid them
const started = start();
started.catch(fail);

self.onmessage = async ({ data }) => {
  try {
    const python = await started;
    bell = data.bell;
    python.answer(data.text);
    python.run_jobs();
  } catch (error) {
    fail(error);
  }
};

async function start() {
  const { folders, atOnce, later, course } = await (await download(new URL("contents.json", import.meta.url))).json();
  const fileOf = (folder, name) => new URL(`../${folders[folder]}/${name}`, import.meta.url).href;
  const archiveOf = (name) => fileOf("packages", `${name}.zip`);
  const [pyodide, ...archives] = await Promise.all([
    startPyodide((name) => fileOf("pyodide", name)),
    ...atOnce.map(async (name) => (await download(archiveOf(name))).arrayBuffer()),
  ]);
  // Importing makes many objects and little garbage.
  const extractDir = pyodide.runPython("import gc, site; gc.disable(); site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  return pyodide.pyimport("qcore.hosts.site.startup").start(
    course,
    pyodide.toPy(later),
    (name) => pyodide.toPy(readNow(archiveOf(name))),
    (report) => postMessage(report),
    () => canHearBells && readNow(bell) === undefined,
  );
}

async function startPyodide(fileOf) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(fileOf("pyodide.js")),
    import(fileOf("pyodide.asm.js")),
  ]);
  // Browsers refuse WebAssembly from a server that does not name its type, and Pyodide would then wait for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (answer, imports) => {
    try {
      return await instantiate(asWebAssembly(requireOk(await answer)), imports);
    } catch (error) {
      fail(error);
      throw error;
    }
  };
  return loadPyodide({ indexURL: fileOf(""), createPyodideModule });
}

/** The server's own response where possible, since browsers keep the machine code of that. */
function asWebAssembly(response) {
  const type = "application/wasm";
  if (response.headers.get("Content-Type") === type) return response;
  return new Response(response.body, { headers: { "Content-Type": type } });
}

async function download(url) {
  return requireOk(await fetch(url));
}

function requireOk(response) {
  if (!response.ok) throw new Error(`The server answers ${response.status} for ${response.url}`);
  return response;
}

/** For use while Python is running, and cannot wait for a promise. Undefined if it cannot be read. */
function readNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

function fail(error) {
  console.error(error);
  postMessage(
    JSON.stringify({
      failure: String(error.message ?? error)
        .trim()
        .split("\n")
        .at(-1),
    }),
  );
}
