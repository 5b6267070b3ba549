import "./design/theme.css";
import { afterPaint } from "./design/afterPaint";

// The page comes with the launcher drawn, and running the app first would hold that frame back.
// A failure is reported as an error, which is what the boot guard listens for.
afterPaint(() => import("./app/start").then(({ start }) => start()).catch(reportError));
