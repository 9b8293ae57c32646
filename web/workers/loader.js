// Starts the worker named in this script's address. The query also holds the build id, and
// passing it on keeps the browser from pairing a new page with a worker from its cache.
const query = new URLSearchParams(location.search);
const build = `?build=${encodeURIComponent(query.get("build"))}`;

// Every worker is the same program, so that it is downloaded once. It reads its job here.
self.job = query.get("name");

// The page hears of errors, but not of rejected promises.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

importScripts(`./worker.js${build}`);
wasm_bindgen({ module_or_path: `./worker_bg.wasm${build}` });
