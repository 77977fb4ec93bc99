// CodeMirror with Prometheus's own extension. The build bundles it into a file of its own.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap, completionStatus, insertBracket } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { PromQLExtension } from "@prometheus-io/codemirror-promql";
import { StyleModule } from "style-mod";

/** @typedef {(label?: string, selector?: string) => Promise<string[]>} ListNames The values of a label, or all labels. */

/** The dashboard's variables, which are filled in before Prometheus sees the query. */
const VARIABLE = /\$\w|\$\{|\[\[/;
/** Marks a change that is not the user's. */
const shown = Annotation.define();

// CodeMirror would add a <style>, which a strict Content-Security-Policy refuses.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets.push(sheet);
StyleModule.mount = (_, modules) => sheet.replaceSync([modules].flat().map((module) => module.getRules()).join("\n"));

/**
 * @param {HTMLElement} host
 * @param {"PromQL" | "LogQL"} language
 * @param {string} text
 * @param {(text: string, runs: boolean) => void} onText
 * @param {ListNames} listNames
 */
export function mount(host, language, text, onText, listNames) {
  let isMounted = true;
  /** @type {ListNames} */
  const list = async (label, selector) => (isMounted ? listNames(label, selector || undefined) : []);
  const run = (/** @type {EditorView} */ view) => (onText(view.state.doc.toString(), true), true);
  const view = new EditorView({
    parent: host,
    doc: text,
    extensions: [
      language === "LogQL" ? logql(list) : promql(list),
      keymap.of([
        // While the list is on its way, Tab must not leave the field.
        { key: "Tab", run: (view) => acceptCompletion(view) || completionStatus(view.state) === "pending" },
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
        { key: "Enter", run },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      autocompletion({ defaultKeymap: false, interactionDelay: 0, icons: false }),
      history(),
      closeBrackets(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      placeholder(language === "LogQL" ? '{job="api"} |= "error"' : "sum by (job) (up)"),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ beforeinput: replaceSelected }),
      EditorView.contentAttributes.of({ "aria-label": language, name: "expr" }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(shown))) onText(state.doc.toString(), false);
      }),
    ],
  });
  return {
    show(/** @type {string} */ text) {
      const { doc } = view.state;
      if (text !== doc.toString().trim() && text !== doc.toString()) {
        view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations: shown.of(true) });
      }
    },
    destroy() {
      isMounted = false;
      view.destroy();
    },
  };
}

/**
 * Left to itself, Chromium keeps the replaced text's colour in a style attribute, which a strict policy refuses.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function replaceSelected({ inputType, data }, view) {
  if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
  view.dispatch(insertBracket(view.state, data) ?? view.state.update(view.state.replaceSelection(data), { userEvent: "input.type" }));
  return true;
}

/**
 * Completes the labels and their values in a selector of streams.
 * @param {ListNames} list
 */
function logql(list) {
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const autocomplete = async ({ state, pos }) => {
    const typed = /\{(?:\s*\w+\s*[=!~]+\s*"[^"]*"\s*,)*\s*(?:(\w+)\s*[=!~]+\s*"([^"]*)|(\w*))$/.exec(state.sliceDoc(0, pos));
    if (!typed) return null;
    const options = (await list(typed[1])).map((label) => ({ label, apply: JSON.stringify(label).slice(1, -1) }));
    return { from: pos - (typed[2] ?? typed[3]).length, options };
  };
  return EditorState.languageData.of(() => [{ autocomplete }]);
}

/** @param {ListNames} list */
function promql(list) {
  const extension = new PromQLExtension().setComplete({
    remote: {
      metricNames: () => list("__name__"),
      labelNames: async (metric) => (await list(undefined, metric)).filter((name) => name !== "__name__"),
      labelValues: (label, metric) => list(label, metric),
      metricMetadata: async () => ({}),
      series: async () => [],
      flags: async () => ({}),
    },
  });
  const lint = extension.getLinter().promQL();
  // With a variable outside quotes it is not PromQL yet, and would be marked wrong all over.
  const isTemplate = (/** @type {string} */ text) => VARIABLE.test(text.replace(/"(\\.|[^"\\])*"/g, ""));
  return extension.setLinter({ promQL: () => (view) => (isTemplate(view.state.doc.toString()) ? [] : lint(view)) }).asExtension();
}
