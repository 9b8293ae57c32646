// Loads the second part of a program that split.rs has split. `own` is its file, and `all` those of every program.
/* exported awaitRest */
function awaitRest(own, all) {
  let first;
  let isLoaded = false;

  function link(module) {
    if (isLoaded) return;
    const get = (_, name) => first[name] ?? first.earlier.get(Number(name));
    new WebAssembly.Instance(module, { first: new Proxy({}, { get }) });
    isLoaded = true;
  }

  // A call is waiting, so this cannot be left to a promise. A page may wait only for text.
  function load() {
    const request = new XMLHttpRequest();
    request.open("GET", own, false);
    if (self.document) request.overrideMimeType("text/plain; charset=x-user-defined");
    else request.responseType = "arraybuffer";
    request.send();
    if (request.status !== 200) throw new Error("The site was updated since this page was opened. Reload it.");
    const { response } = request;
    link(new WebAssembly.Module(self.document ? Uint8Array.from(response, (letter) => letter.charCodeAt(0)) : response));
  }

  // wasm-bindgen's script, which follows, has no way to be given more imports.
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const instantiate = WebAssembly[name];
    WebAssembly[name] = async (source, imports) => {
      const made = await instantiate(source, { ...imports, rest: { load } });
      first = (made.instance ?? made).exports;
      return made;
    };
  }

  const download = async (file) => (await fetch(file)).arrayBuffer();
  // If this fails, `load` tries again when the code is needed, and says why.
  const loadAhead = () => download(own).then(WebAssembly.compile).then(link, () => {});
  const channel = new BroadcastChannel(all.join());
  if (!self.document) {
    channel.onmessage = () => first && !isLoaded && loadAhead();
    return;
  }
  const watcher = new MutationObserver(async () => {
    if (!document.querySelector('.app[aria-busy="false"]') || document.querySelector('.stage [aria-busy="true"]')) return;
    watcher.disconnect();
    // Once, into the cache, for all the workers.
    await Promise.allSettled([loadAhead(), ...all.filter((file) => file !== own).map(download)]);
    channel.postMessage("fetched");
  });
  watcher.observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
}
