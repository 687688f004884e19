// The field for command-line options, and the menu beside it that fills in the common ones.

import { byId } from "./dom.ts";

export class OptionsField {
  readonly #field = byId("options", HTMLInputElement);
  readonly #presets = byId("presets", HTMLSelectElement);

  constructor(onEdit: () => void) {
    this.#field.oninput = () => {
      this.#selectPreset();
      onEdit();
    };
    this.#presets.onchange = () => {
      this.#field.value = this.#presets.value;
      onEdit();
    };
  }

  get text(): string {
    return this.#field.value;
  }

  /** Shows other options. This does not count as an edit. */
  open(text: string): void {
    this.#field.value = text;
    this.#selectPreset();
  }

  #selectPreset(): void {
    this.#presets.value = this.text.trim();
    if (this.#presets.selectedIndex < 0) this.#presets.value = "other";
  }
}
