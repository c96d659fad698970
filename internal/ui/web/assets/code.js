// A box for Python code, made of CodeMirror.
import * as cm from "./codemirror.min.js";

// The colours are in editor.css, for light and dark.
const theme = cm.EditorView.theme({
  "&": { height: "100%", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { caretColor: "var(--ink)", padding: ".6rem 0" },
  // The rest of a wrapped line must not look like a line that is not indented.
  ".cm-line": { paddingLeft: "9ch", textIndent: "-8ch" },
  ".cm-gutters": { border: "none", background: "var(--wash)", color: "var(--soft)" },
  ".failed": { background: "var(--bad-wash)", boxShadow: "inset 3px 0 var(--bad)" },
  ".tok-keyword, .tok-bool": { color: "var(--keyword)" },
  ".tok-string, .tok-string2": { color: "var(--accent)" },
  ".tok-number": { color: "var(--number)" },
  ".tok-comment": { color: "var(--soft)", fontStyle: "italic" },
  ".tok-definition": { fontWeight: "700" },
});

export class CodeBox {
  #view;
  #failure = new cm.Compartment();
  /** Tab passes through the box, as through any field, until the visitor types or clicks in it. */
  #tabIndents = false;

  /**
   * @param {HTMLElement} host
   * @param {string} code
   * @param {{change: () => void, run: () => void}} on what follows an edit, and Ctrl+Enter
   */
  constructor(host, code, on) {
    // In a shadow root CodeMirror needs no <style> element, which the pages' policy forbids.
    const root = host.attachShadow({ mode: "open" });
    const extensions = [
      theme,
      cm.pythonLanguage,
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.bracketMatching(),
      cm.highlightSpecialChars(),
      cm.lineNumbers(),
      cm.history(),
      cm.keymap.of([...this.#keys(on.run), ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "Your bot's code, in Python. To leave it, press Escape and then Tab." }),
      cm.EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.#view.dispatch({ effects: this.#failure.reconfigure([]) });
        on.change();
      }),
      this.#failure.of([]),
    ];
    this.#view = new cm.EditorView({ doc: code, parent: root, root, extensions });
    this.#followTyping();
  }

  /**
   * @param {() => void} run
   * @returns {cm.KeyBinding[]}
   */
  #keys(run) {
    const runs = () => {
      run();
      return true;
    };
    return [
      { key: "Mod-Enter", run: runs },
      { key: "Ctrl-Enter", run: runs },
      { key: "Tab", run: (view) => this.#tabIndents && cm.indentMore(view), shift: (view) => this.#tabIndents && cm.indentLess(view) },
    ];
  }

  #followTyping() {
    const content = this.#view.contentDOM;
    content.addEventListener("pointerdown", () => (this.#tabIndents = true));
    content.addEventListener("blur", () => (this.#tabIndents = false));
    content.addEventListener("keydown", ({ key }) => {
      if (key !== "Tab" && key !== "Shift") this.#tabIndents = key !== "Escape";
    });
  }

  get code() {
    return this.#view.state.doc.toString();
  }

  set code(code) {
    if (code === this.code) return;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: code } });
  }

  /**
   * Marks a line as the one that failed, until the next edit.
   * @param {number} number from 1; any that the code does not have marks none
   */
  markLine(number) {
    const line = this.#line(number);
    const marks = line ? [cm.Decoration.line({ class: "failed" }).range(line.from)] : [];
    this.#view.dispatch({ effects: this.#failure.reconfigure(cm.EditorView.decorations.of(cm.Decoration.set(marks))) });
  }

  /** @param {number} number from 1 */
  goToLine(number) {
    const line = this.#line(number);
    if (!line) return;
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: line.to }, effects: cm.EditorView.scrollIntoView(line.from, { y: "center" }) });
  }

  /** @param {number} number */
  #line(number) {
    const doc = this.#view.state.doc;
    return number >= 1 && number <= doc.lines ? doc.line(number) : null;
  }
}
