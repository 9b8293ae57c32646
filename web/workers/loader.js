// Starts the worker named in this script's address. The query also holds the build id, and
// passing it on keeps the browser from pairing a new page with a worker from its cache.
const worker = encodeURIComponent(new URLSearchParams(location.search).get("name"));

// The page hears of errors, but not of rejected promises.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

importScripts(`./${worker}.js${location.search}`);
wasm_bindgen({ module_or_path: `./${worker}_bg.wasm${location.search}` });
