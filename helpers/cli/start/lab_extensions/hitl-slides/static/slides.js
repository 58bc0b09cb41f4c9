// Presenting with jupyterlab-deck. The deck shows the slide of the active cell, so Jupyter's own
// Shift+Enter would turn the page on an output. Its keys also wait for a focus that JupyterLab no
// longer gives. Nothing here acts outside a slide show.
(() => {
  "use strict";

  const STYLE = new URL("slides.css", document.currentScript.src);
  const MARGIN = 24; // pixels kept clear around what is scrolled into view
  const isCode = (cell) => cell.model.type === "code";
  const startsSlide = (cell) => cell.model.getMetadata("slideshow")?.slide_type === "slide";
  const failed = (cell) => cell.model.outputs.toJSON().some((out) => out.output_type === "error");

  class Show {
    ran = new Set(); // the cells that were run since this slide came up
    running = null;
    follower = null;

    constructor(notebook, commands) {
      this.notebook = notebook;
      this.commands = commands;
      this.scroller = notebook.node.querySelector(".jp-WindowedPanel-outer");
    }

    // The slide that holds cell `index`: its first cell, and the one after its last.
    bounds(index = this.notebook.activeCellIndex) {
      const cells = this.notebook.widgets;
      const first = cells.findLastIndex((cell, n) => n === 0 || (n <= index && startsSlide(cell)));
      const end = cells.findIndex((cell, n) => n > index && startsSlide(cell));
      return [first, end < 0 ? cells.length : end];
    }

    select(index) {
      this.notebook.mode = "command";
      this.notebook.activeCellIndex = index;
      this.notebook.deselectAll();
      this.notebook.activeCell.node.focus({ preventScroll: true });
    }

    turn(direction) {
      const [first, end] = this.bounds();
      const index = direction > 0 ? end : first - 1;
      if (!this.notebook.widgets[index]) return;
      this.letGo();
      this.ran.clear();
      this.running = null;
      this.select(this.bounds(index)[0]);
      this.scroller.scrollTo(0, 0);
    }

    scroll(screens) {
      this.letGo();
      this.scroller.scrollBy(0, screens * this.scroller.clientHeight);
    }

    // Do the slide's next thing: run a cell, open a fold, scroll on, or at last turn the page.
    step() {
      const { activeCell, activeCellIndex, mode, widgets } = this.notebook;
      if (mode === "edit") return this.run(activeCell);
      if (this.running) return;
      const floor = this.scroller.getBoundingClientRect().bottom;
      const slide = widgets.slice(activeCellIndex, this.bounds()[1]);
      for (const cell of slide) {
        const next = isCode(cell)
          ? !(cell === activeCell && this.ran.has(cell)) && cell.node
          : cell.node.querySelector("details:not([open])");
        if (!next) continue;
        if (next.getBoundingClientRect().top > floor - MARGIN && this.hasMore()) break;
        if (isCode(cell)) return this.run(cell);
        next.open = true;
        return this.follow(next);
      }
      if (this.hasMore()) this.scroll(0.8);
      else this.turn(1);
    }

    hasMore() {
      const last = this.notebook.widgets[this.bounds()[1] - 1].node.getBoundingClientRect();
      const { scrollTop, clientHeight, scrollHeight } = this.scroller;
      const hidden = last.bottom - this.scroller.getBoundingClientRect().bottom;
      return Math.min(hidden, scrollHeight - scrollTop - clientHeight) > 2;
    }

    // Cells that were paged past run first, since this one may need their names.
    async run(cell) {
      const { notebook } = this;
      const index = notebook.widgets.indexOf(cell);
      const skipped = notebook.widgets
        .slice(0, isCode(cell) ? index : 0)
        .filter((it) => isCode(it) && it.model.executionCount === null)
        .filter((it) => it.model.executionState !== "running");
      this.select(index);
      skipped.forEach((it) => notebook.select(it));
      this.ran.add(cell);
      this.running = cell;
      if (isCode(cell)) this.follow(cell.outputArea.node);
      try {
        await this.commands.execute("notebook:run-cell");
      } finally {
        if (this.running === cell) this.running = null;
      }
      const broken = skipped.find(failed);
      if (broken) {
        this.ran.clear();
        this.select(notebook.widgets.indexOf(broken));
        this.follow(broken.outputArea.node);
      }
    }

    // Keep `node` in view while it grows, as widgets and streams do. If it is too tall, its top wins.
    follow(node) {
      this.letGo();
      this.follower = new ResizeObserver(() => {
        const box = node.getBoundingClientRect();
        const screen = this.scroller.getBoundingClientRect();
        if (!box.height) return;
        const needed = Math.max(0, box.bottom + MARGIN - screen.bottom);
        this.scroller.scrollBy(0, Math.min(needed, box.top - screen.top));
      });
      this.follower.observe(node);
    }

    letGo() {
      this.follower?.disconnect();
    }
  }

  const KEYS = {
    " ": (show) => show.step(),
    PageDown: (show) => show.step(),
    PageUp: (show) => show.turn(-1),
    ArrowRight: (show) => show.turn(1),
    ArrowLeft: (show) => show.turn(-1),
    ArrowDown: (show) => show.scroll(0.15),
    ArrowUp: (show) => show.scroll(-0.15),
  };
  const BUTTONS = {
    ".hitl-step": (show) => show.step(),
    ".jp-deck-mod-direction-forward": (show) => show.turn(1),
    ".jp-deck-mod-direction-back": (show) => show.turn(-1),
  };

  // What a key does to the show. Boxes, sliders, buttons and dialogs keep the keys that they use.
  function actionOf({ key, target, shiftKey, ctrlKey, altKey, metaKey, isComposing }) {
    if (ctrlKey || altKey || metaKey || isComposing) return;
    if (target !== document.body && !target.closest(".jp-Deck, .jp-Deck-Remote, .hitl-step")) return;
    if (shiftKey) {
      return key === "Enter" && !target.matches("textarea, .jp-Stdin-input") && KEYS.PageDown;
    }
    if (target.closest("input, textarea, select, [role=slider], .cm-editor")) return;
    return !(key === " " && target.closest("button, summary")) && KEYS[key];
  }

  function activate({ shell, commands }) {
    const shows = new WeakMap();
    const current = () => {
      const panel = shell.currentWidget;
      if (!panel?.hasClass("jp-Deck") || !panel.hasClass("jp-NotebookPanel")) return;
      if (!shows.has(panel)) shows.set(panel, new Show(panel.content, commands));
      return shows.get(panel);
    };
    // On the window, and capturing, so that these come before JupyterLab's and the deck's own.
    const take = (type, find) => {
      const listener = (event) => {
        const show = current();
        const action = show && find(event);
        if (!action) return;
        event.preventDefault();
        event.stopPropagation();
        action(show);
      };
      window.addEventListener(type, listener, true);
    };
    const buttonOf = ({ target }) => BUTTONS[Object.keys(BUTTONS).find((it) => target.closest(it))];
    take("keydown", actionOf);
    take("click", buttonOf);
    take("mousedown", (event) => buttonOf(event) && (() => {})); // the focus stays on the slide
    for (const type of ["wheel", "pointerdown"]) {
      window.addEventListener(type, () => current()?.letGo(), { capture: true, passive: true });
    }

    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    document.head.append(make("link", { rel: "stylesheet", href: STYLE }));
    document.body.append(
      make("button", { className: "hitl-step", textContent: "Shift +Enter", hidden: true }),
    );
  }

  // JupyterLab loads an extension as a module container. This one imports nothing, so needs no build.
  const plugin = { id: "hitl-slides:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["hitl-slides"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
