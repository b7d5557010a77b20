// One notebook shown as slides: which cells are on screen, how large, and what is running.

const NARROWEST = 1020; // the width of a slide before it is scaled: a figure, and margins
const LOWEST = (NARROWEST * 9) / 16; // and its height, by which prose grows on a squarer screen
const SMALLEST = 0.6; // on a screen of 1280 × 720. A slide that is still too tall scrolls.
const SCROLLING = ".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-child, mjx-container";
const MARKDOWN = "text/markdown";

const isCode = (cell) => cell.model.type === "code";
const source = (cell) => cell.model.sharedModel.getSource();
const hasTag = (cell, tag) => cell.model.getMetadata("tags")?.includes(tag);

function slideType(cell) {
  const type = cell.model.getMetadata("slideshow")?.slide_type;
  if (type && type !== "-") return type === "subslide" ? "slide" : type;
  return !isCode(cell) && source(cell).startsWith("#") ? "slide" : "fragment";
}

export class Talk {
  step = null; // the last cell revealed
  failed = null; // the cell at which the last run stopped
  showingFailure = false;
  showingCode = false;
  progress = "";
  stopped = false; // by the lecturer
  ran = new Set(); // the cells that this talk has run in the present kernel
  captions = new WeakMap(); // for a cell with words of its own, those words and their renderer

  constructor(panel, onChange) {
    this.panel = panel;
    this.notebook = panel.content;
    this.page = panel.content.node.querySelector(".jp-WindowedPanel-viewport");
    this.onChange = onChange;
    this.memory = `pdlib-step:${panel.context.path}`;
    this.step = this.steps[sessionStorage.getItem(this.memory)];
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.page);
    panel.sessionContext.kernelChanged.connect(() => this.ran.clear());
    panel.sessionContext.statusChanged.connect((_, status) => {
      if (status.endsWith("starting")) this.ran.clear();
      onChange();
    });
    this.notebook.modelContentChanged.connect(onChange);
  }

  get slides() {
    const slides = [];
    for (const cell of this.notebook.widgets) {
      const type = slideType(cell);
      if (type === "skip" || type === "notes") continue;
      if (type === "slide" || !slides.length) slides.push([]);
      slides.at(-1).push(cell);
    }
    return slides;
  }

  get steps() {
    return this.slides.flat();
  }

  get shown() {
    return this.notebook.widgets.filter((cell) => cell.node.dataset.pdlib === "shown");
  }

  get options() {
    const folds = this.shown.flatMap((cell) => [...cell.node.querySelectorAll("details")]);
    return folds.filter((fold) => fold.offsetParent);
  }

  get number() {
    return this.slides.findIndex((slide) => slide.includes(this.step)) + 1;
  }

  get status() {
    if (this.progress) return this.stopped ? "Stopping…" : `${this.progress} I stops it.`;
    if (this.stopped) return "Stopped. Shift+R runs the lesson.";
    if (this.showingFailure) return `This cell failed. Space returns to slide ${this.number}.`;
    if (this.failed) return "The run stopped at a cell that failed. F shows it.";
    return this.panel.sessionContext.session?.kernel?.status === "busy" ? "Running…" : "";
  }

  goTo(index) {
    const steps = this.steps;
    const number = this.number;
    index = Math.max(0, Math.min(index, steps.length - 1));
    this.step = steps[index];
    this.showingFailure = false;
    this.stopped &&= Boolean(this.progress);
    this.showingCode &&= this.number === number;
    sessionStorage.setItem(this.memory, index);
  }

  move(by) {
    this.goTo(this.steps.indexOf(this.step) + (this.showingFailure ? 0 : by));
  }

  goToActiveCell() {
    const { widgets, activeCellIndex } = this.notebook;
    this.goTo(this.steps.findLastIndex((cell) => widgets.indexOf(cell) <= activeCellIndex));
  }

  draw() {
    if (!this.number) this.goTo(0);
    if (this.failed?.isDisposed) this.failed = null;
    this.showingFailure &&= Boolean(this.failed);
    const cells = this.showingFailure ? [this.failed] : (this.slides[this.number - 1] ?? []);
    const last = this.showingFailure ? 0 : cells.indexOf(this.step);
    for (const cell of this.notebook.widgets) {
      const index = cells.indexOf(cell);
      cell.node.dataset.pdlib = index < 0 ? "away" : index <= last ? "shown" : "coming";
      if (index >= 0 && !isCode(cell)) this.drawWords(cell);
      if (isCode(cell) && hasTag(cell, "reveal")) {
        cell.syncCollapse = false; // so that it stays folded in the file
        cell.outputHidden = false;
      }
    }
    this.notebook.toggleClass("pdlib-code", this.showingCode || this.showingFailure);
    this.fit();
  }

  drawWords(cell) {
    const words = cell.model.getMetadata("slideshow")?.words;
    cell.rendered = true;
    cell.toggleClass("pdlib-has-words", Boolean(words));
    if (!words || this.captions.get(cell)?.words === words) return;
    const { rendermime } = this.notebook;
    const renderer = this.captions.get(cell)?.renderer ?? rendermime.createRenderer(MARKDOWN);
    renderer.addClass("pdlib-words");
    if (!renderer.isAttached) renderer.constructor.attach(renderer, cell.node);
    renderer.renderModel(rendermime.createModel({ data: { [MARKDOWN]: words } }));
    this.captions.set(cell, { words, renderer });
  }

  // Give the notebook back as the file has it.
  leave() {
    for (const cell of this.notebook.widgets) cell.syncCollapse = true;
    // JupyterLab has measured these while they covered the window.
    const boxes = [];
    for (let box = this.panel; box; box = box.parent) boxes.unshift(box);
    for (const box of boxes) box.update();
  }

  // Take the largest scale at which the slide fits.
  fit() {
    const smallest = SMALLEST * Math.min(innerWidth / 1280, innerHeight / 720);
    const hasCode = this.page.querySelector(".jp-CodeCell:not([data-pdlib=away])");
    const forProse = Math.min(NARROWEST, LOWEST * Math.max(4 / 3, innerWidth / innerHeight));
    for (let width = hasCode ? NARROWEST : forProse; ; width += 20) {
      const scale = innerWidth / width;
      this.notebook.node.style.setProperty("--pdlib-scale", scale);
      const parts = this.page.querySelectorAll(SCROLLING);
      const cut = width < 1280 && [...parts].some((it) => it.scrollWidth > it.clientWidth + 1);
      if (scale <= smallest || (!cut && this.page.offsetHeight * scale <= innerHeight)) return;
    }
  }

  // Run `cells`, after those above them that this kernel has not run.
  runWithEarlier(cells) {
    const { widgets } = this.notebook;
    const earlier = widgets.slice(0, Math.max(0, widgets.indexOf(cells.find(isCode))));
    return this.run([...earlier.filter((cell) => !this.ran.has(cell)), ...cells]);
  }

  // One cell at a time, so that a failure leaves the saved pictures of the later slides in place.
  async run(cells) {
    if (this.progress) return;
    this.stopped = false;
    const code = cells.filter(isCode).filter((cell) => source(cell).trim());
    for (const [index, cell] of code.entries()) {
      this.progress = `Running cell ${index + 1} of ${code.length}…`;
      this.onChange();
      if (!(await this.runOne(cell)) || this.stopped) break;
    }
    this.progress = "";
    this.onChange();
  }

  async runOne(cell) {
    const session = this.panel.sessionContext;
    await session.ready;
    if (!session.session?.kernel) await session.startKernel();
    if (this.stopped) return false;
    const saved = cell.model.outputs.toJSON();
    const reply = await cell.constructor.execute(cell, session).catch(() => null);
    const ok = reply?.content.status === "ok";
    if (this.stopped && !ok) {
      cell.model.outputs.fromJSON(saved); // in place of the interrupt's traceback
      return false;
    }
    this.ran.add(cell);
    if (cell === this.failed) this.failed = null;
    if (ok || (reply && hasTag(cell, "raises-exception"))) return true;
    this.failed = cell;
    this.showingFailure ||= !this.shown.includes(cell);
    return false;
  }

  // An interrupt alone is lost if it falls between two cells.
  stop() {
    this.stopped = Boolean(this.progress);
    this.panel.sessionContext.session?.kernel?.interrupt();
  }
}
