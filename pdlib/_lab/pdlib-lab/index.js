// A JupyterLab extension with no build step: it imports no package, so it registers itself by hand.
{
  const here = document.currentScript.src;
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);

  // The query keeps a browser from using its copy of an earlier version.
  const fresh = (name) => new URL(`${name}?${Date.now()}`, here).href;

  function addStyle(name) {
    const style = { rel: "stylesheet", href: fresh(name) };
    document.head.append(Object.assign(document.createElement("link"), style));
  }

  // A double click opens a Markdown cell's source, which for a poll is every answer.
  function keepAnswersFolded(event) {
    const text = event.target.closest(".jp-MarkdownCell")?.querySelector(".jp-RenderedMarkdown");
    if (text?.querySelector("details")) event.stopPropagation();
  }

  async function markIfLesson(panel) {
    await panel.context.ready;
    const imports = new RegExp(config.pdlibImport, "m");
    const code = [...panel.model.cells].filter((cell) => cell.type === "code");
    if (!code.some((cell) => imports.test(cell.sharedModel.getSource()))) return;
    panel.addClass("pdlib-lesson");
    if (config.pdlibByline) {
      panel.node.style.setProperty("--pdlib-byline", `"${CSS.escape(config.pdlibByline)}"`);
    }
    panel.node.addEventListener("dblclick", keepAnswersFolded, true);
  }

  const plugin = {
    id: "pdlib-lab:plugin",
    autoStart: true,
    async activate(app) {
      addStyle("lesson.css");
      app.docRegistry.addWidgetExtension("Notebook", { createNew: (it) => void markIfLesson(it) });
      if (!config.pdlibPresent) return;
      addStyle("slides.css");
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
