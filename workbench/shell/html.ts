import { html as untyped } from "htl";

/** htl's tag, typed as the element that it makes. It sets interpolated strings as text, never as markup. */
export const html = untyped as unknown as {
  <Made extends HTMLElement = HTMLElement>(strings: TemplateStringsArray, ...values: unknown[]): Made;
  fragment: typeof untyped.fragment;
};
