import { fireEvent, render, screen } from "@testing-library/react";
import type { ReactNode } from "react";
import { expect, test } from "vitest";
import { stubLayout } from "../test-layout";
import { useFollow } from "./useFollow";

function Area(): ReactNode {
  const { viewport, content, following } = useFollow(null);
  return (
    <div ref={viewport} role="log">
      <div ref={content}>{following ? "following" : "left"}</div>
    </div>
  );
}

test.each([
  { tops: [600, 550], outcome: "left" },
  { tops: [600, 300, 500], outcome: "left" },
  { tops: [600, 300, 590], outcome: "following" },
  { tops: [500], outcome: "following" },
])("with the end at 600, after moves to $tops: $outcome", ({ tops, outcome }) => {
  stubLayout();
  render(<Area />);
  const area = screen.getByRole("log");
  Object.defineProperties(area, { clientHeight: { value: 400 }, scrollHeight: { value: 1000 } });
  for (const top of tops) {
    Object.defineProperty(area, "scrollTop", { configurable: true, get: () => top, set() {} });
    fireEvent.scroll(area);
  }
  expect(area.textContent).toBe(outcome);
});
