// What src/app/window/browser.rs gives the scripts, through wasm-bindgen.

declare function wasm_bindgen(options: { module_or_path: Uint8Array }): Promise<unknown>;

declare namespace wasm_bindgen {
  function start(
    canvas: HTMLCanvasElement,
    scene: Uint8Array | undefined,
    names: string[],
    values: string[],
  ): Promise<void>;
  function openDropped(paths: string[], adds: boolean): void;
  function setFilesHovering(areHovering: boolean): void;
  function paste(text: string): void;
  function enterText(text: string): void;
  function setJoints(figure: number, names: string[], values: Float64Array): void;
  function complain(text: string): void;
}
