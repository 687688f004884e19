// The bar under the header, which says one thing at a time.

import { byId, element } from "./dom.ts";

const bar = byId("notice", HTMLElement);

export interface Offer {
  label: string;
  accept(): void;
}

export function showNotice(text: string, offer?: Offer): void {
  const button = ({ label, accept }: Offer): HTMLElement => {
    const made = element("button", "", label);
    made.onclick = () => {
      clearNotice();
      accept();
    };
    return made;
  };
  const offers = [offer ?? [], { label: "Dismiss", accept: clearNotice }].flat();
  bar.replaceChildren(element("p", "", text), ...offers.map(button));
}

export function clearNotice(): void {
  bar.replaceChildren();
}
