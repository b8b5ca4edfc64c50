/** The code editor. It is large, so it is fetched only when a cell is opened. */
import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { javascript, javascriptLanguage, scopeCompletionSource } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { EditorView, minimalSetup } from "codemirror";

export interface Editor {
  readonly text: () => string;
  /** The editor's own undo can take it back. */
  replace(text: string): void;
  focus(): void;
}

interface EditorOptions {
  readonly parent: Element;
  readonly text: string;
  readonly label: string;
  /** What to complete from. */
  readonly names: object;
  readonly onRun: () => void;
}

/** Tab is left to the browser, so that the keyboard is never trapped. */
export function createEditor({ parent, text, label, names, onRun }: EditorOptions): Editor {
  const run = (): boolean => (onRun(), true);
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
      ]),
      minimalSetup,
      lineNumbers(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      javascript(),
      javascriptLanguage.data.of({ autocomplete: scopeCompletionSource(names) }),
      autocompletion(),
      closeBrackets(),
      bracketMatching(),
      indentOnInput(),
      syntaxHighlighting(classHighlighter),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    focus: () => view.focus(),
  };
}
