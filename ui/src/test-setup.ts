import { cleanup, configure } from "@testing-library/react";
import { afterEach } from "vitest";
import { SilentObserver } from "./test-layout";

afterEach(cleanup);

// Limits only end a hung test, so they allow for a busy machine.
configure({ asyncUtilTimeout: 15_000 });

// jsdom has no layout, and leaves these out.
globalThis.ResizeObserver = SilentObserver;
Element.prototype.scrollIntoView = () => {};
