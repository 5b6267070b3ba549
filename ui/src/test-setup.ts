import { cleanup } from "@testing-library/react";
import { afterEach } from "vitest";

afterEach(cleanup);

// jsdom has no layout, and leaves this out.
Element.prototype.scrollIntoView = () => {};
