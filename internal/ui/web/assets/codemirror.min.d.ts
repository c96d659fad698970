// The types of what code.js uses of codemirror.min.js, which scripts/editor builds.

export interface Extension {}
export interface Effect {}
export interface Line { from: number; to: number; text: string }
export interface Text { length: number; lines: number; line(number: number): Line; toString(): string }
export interface Update { docChanged: boolean; selectionSet: boolean }
export type Command = (view: EditorView) => boolean;
export interface KeyBinding { key: string; run: Command; shift?: Command }
interface Facet<Value> { of(value: Value): Extension }
interface DecorationRange {}
interface DecorationSet {}

export class EditorView {
  constructor(config: { doc: string; parent: ShadowRoot; root: ShadowRoot; extensions: Extension[] });
  state: { doc: Text };
  contentDOM: HTMLElement;
  dispatch(transaction: {
    changes?: { from: number; to: number; insert: string };
    selection?: { anchor: number };
    effects?: Effect;
    scrollIntoView?: boolean;
  }): void;
  focus(): void;
  static theme(styles: Record<string, Record<string, string>>): Extension;
  static scrollIntoView(position: number, options: { y: "center" | "nearest" }): Effect;
  static lineWrapping: Extension;
  static contentAttributes: Facet<Record<string, string>>;
  static decorations: Facet<DecorationSet>;
  static updateListener: Facet<(update: Update) => void>;
}

export class Compartment {
  of(content: Extension): Extension;
  reconfigure(content: Extension): Effect;
}

export const Decoration: {
  line(spec: { class: string }): { range(from: number): DecorationRange };
  set(ranges: DecorationRange[]): DecorationSet;
};

export const keymap: Facet<KeyBinding[]>;
export const defaultKeymap: KeyBinding[];
export const historyKeymap: KeyBinding[];
export const indentLess: Command;
export const indentMore: Command;
export const indentUnit: Facet<string>;
export const pythonLanguage: Extension;
export const classHighlighter: object;
export function syntaxHighlighting(highlighter: object): Extension;
export function bracketMatching(): Extension;
export function highlightSpecialChars(): Extension;
export function history(): Extension;
export function indentOnInput(): Extension;
export function lineNumbers(): Extension;
