// The bar under the header, which shows one message at a time.

import { byId, element } from "./dom.ts";

const bar = byId("notice", HTMLElement);
let survivesEdits = false;

/** A button beside the message. */
export interface Offer {
  label: string;
  accept(): void;
  /** By default an edit removes the notice, which may then no longer be true. */
  survivesEdits?: boolean;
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
  survivesEdits = offer?.survivesEdits ?? false;
}

export function clearNotice(): void {
  bar.replaceChildren();
}

/** Called after each edit of the program. */
export function expireNotice(): void {
  if (!survivesEdits) clearNotice();
}
