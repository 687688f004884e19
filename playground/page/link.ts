// Encodes a program as the fragment of a link, which a browser never sends to a server.
//
// A fragment is `#v2=` and then the program's JSON, compressed by zlib, in URL-safe Base64.
// Version 1 differs only in the JSON: see `asVersion1Program`.

import { asProgram, asVersion1Program, type Program } from "./program.ts";

const VERSION = 2;
const MAX_FRAGMENT_LENGTH = 100_000;
/** The limit on the JSON. Without one, a short fragment could expand a thousandfold. */
const MAX_BYTES = 2_000_000;

const DAMAGED = "This link is damaged. Perhaps only a part of it was copied.";
const OVERSIZED = "This link is too large to open.";

export class NewerLinkError extends Error {}

export function isLink(fragment: string): boolean {
  return /^#v\d/.test(fragment);
}

/** Returns `undefined` if the program is too large for a link. */
export async function toFragment(program: Program): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(program)]);
  if (json.size > MAX_BYTES) return undefined;
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const digits = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fragment = `#v${VERSION}=${digits}`;
  return fragment.length <= MAX_FRAGMENT_LENGTH ? fragment : undefined;
}

/** Throws an error whose message is for the visitor. */
export async function fromFragment(fragment: string): Promise<Program> {
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new RangeError(OVERSIZED);
  // Punctuation after the Base64 is ignored: a link in a sentence often ends in `.` or `)`.
  const [, version = VERSION, digits = ""] = fragment.match(/^#v(\d+)=([\w-]*)/) ?? [];
  if (Number(version) > VERSION) {
    throw new NewerLinkError("This link was made by a newer playground. Reload to open it.");
  }
  const validate = Number(version) === 1 ? asVersion1Program : asProgram;
  const program = await unpack(digits).then(validate, (error: unknown) => {
    if (error instanceof RangeError) throw error;
  });
  if (!program) throw new Error(DAMAGED);
  return program;
}

async function unpack(digits: string): Promise<unknown> {
  const binary = atob(digits.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (digit) => digit.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BYTES) throw new RangeError(OVERSIZED);
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}
