import type { DescribeResult } from "./types.js";

/** The parts of Monaco's API that are used. They are spelled out, so that any version of it fits. */
export type Monaco = {
  MarkerSeverity: { Error: number; Warning: number; Info: number; Hint: number };
  editor: { setModelMarkers(model: unknown, owner: string, markers: unknown[]): void };
  languages: {
    registerHoverProvider(selector: string, provider: unknown): Disposable;
    registerCodeActionProvider(selector: string, provider: unknown): Disposable;
  };
};

export type Model = {
  uri: { path: string };
  getValue(): string;
  getVersionId(): number;
  isDisposed(): boolean;
  onDidChangeContent(listener: () => void): Disposable;
};

type Disposable = { dispose(): void };

/** `describe` itself, or a function that adds options or files, or asks a worker. */
export type Describe = (sources: {
  files: { name: string; input: string; required: boolean }[];
}) => DescribeResult | Promise<DescribeResult>;

export type Attachment = {
  /** Checks again, as is needed when something other than the models' text has changed. */
  check(): Promise<void>;
  /** Takes the markers, hovers and fixes away. */
  dispose(): void;
};

/**
 * Checks the models together, now and after each edit, and gives them markers, hovers and quick
 * fixes. A model's file name is the path of its URI.
 */
export function attach(monaco: Monaco, models: readonly Model[], describe: Describe): Attachment;
