import { cleanup, configure } from "@testing-library/react";
import { afterEach } from "vitest";

afterEach(cleanup);

// Limits only end a hung test, so they allow for a busy machine.
configure({ asyncUtilTimeout: 15_000 });

// jsdom has no layout, and leaves this out.
Element.prototype.scrollIntoView = () => {};
