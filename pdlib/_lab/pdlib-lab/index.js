// A JupyterLab extension with no build step: it imports no package, so it registers itself by hand.
{
  const here = document.currentScript.src;
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);

  // A double click opens a Markdown cell's source, which for a poll is every answer.
  const keepPollFolded = (event) => {
    const text = event.target.closest(".jp-MarkdownCell")?.querySelector(".jp-RenderedMarkdown");
    if (text?.querySelector("details")) event.stopPropagation();
  };

  const plugin = {
    id: "pdlib-lab:plugin",
    autoStart: true,
    async activate(app) {
      addEventListener("dblclick", keepPollFolded, true);
      if (!config.pdlibPresent) return;
      // The query keeps a browser from using its copy of an earlier version.
      const fresh = (name) => new URL(`${name}?${Date.now()}`, here).href;
      const style = { rel: "stylesheet", href: fresh("slides.css") };
      document.head.append(Object.assign(document.createElement("link"), style));
      const [{ Talk }, { present }] = await Promise.all([
        import(fresh("talk.js")),
        import(fresh("controls.js")),
      ]);
      present(app, Talk);
    },
  };

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["pdlib-lab"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
