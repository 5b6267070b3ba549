// 获取灵感: the prompts that the server's museum has published.
export { Museum } from "./Museum";
