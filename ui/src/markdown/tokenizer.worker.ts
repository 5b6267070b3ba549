import { createTokenizer } from "./tokenizer";

const handle = createTokenizer((reply) => postMessage(reply));
addEventListener("message", ({ data }) => handle(data));
