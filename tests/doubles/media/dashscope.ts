// DashScope's own API: one route that answers with the pictures, three that give a task to poll.

import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { Call } from "../model/index.ts";
import { send } from "../model/respond.ts";
import { demand, rejection } from "../vendor/failures.ts";
import { jsonOf } from "./checks.ts";
import { type Body, orderOf, ROUTES, routesOf } from "./dashscope-orders.ts";
import type { Job, Studio } from "./studio.ts";

const STATUSES: Record<Job["status"], string> = {
  queued: "PENDING",
  running: "RUNNING",
  done: "SUCCEEDED",
  failed: "FAILED",
  moderated: "FAILED",
  cancelled: "CANCELED",
};
const ERRORS: Partial<Record<Job["status"], { code: string; message: string }>> = {
  failed: { code: "InternalError.Algo", message: "An internal error has occurred." },
  moderated: {
    code: "DataInspectionFailed",
    message: "Output data may contain inappropriate content.",
  },
};

export async function dashScope(studio: Studio, call: Call, response: ServerResponse) {
  const reply = (body: object) => send(response, 200, { request_id: randomUUID(), ...body });
  const refuse = (status: number, code: string, message: string) =>
    send(response, ...rejection("native", status, code, message));

  const [, id, cancel] = /^\/api\/v1\/tasks\/([^/]+)(\/cancel)?$/.exec(call.path) ?? [];
  if (cancel) {
    if (call.method === "POST" && studio.withdraw(studio.find(id))) return reply({});
    const message = "Failed to cancel the task, please confirm if the task is in PENDING status.";
    return refuse(400, "UnsupportedOperation", message);
  }
  if (id) {
    const job = studio.poll(id);
    const state = { task_id: id, task_status: job ? STATUSES[job.status] : "UNKNOWN" };
    const { output, usage } = job?.status === "done" ? outcomeOf(job) : {};
    return reply({ output: { ...state, ...output, ...(job && ERRORS[job.status]) }, usage });
  }

  const body = jsonOf<Body>(call);
  const routes = routesOf(body.model);
  demand(routes.length > 0, "Model not exist.");
  const route = routes.find((it) => call.path === `/api/v1/services/aigc/${ROUTES[it]}`);
  demand(route, "url error, please check url!");
  const isAsync = call.headers["x-dashscope-async"] === "enable";
  if (isAsync === (route === "sync")) {
    const message = `current user api does not support ${isAsync ? "a" : ""}synchronous calls`;
    studio.complaints.push(message);
    return refuse(403, "AccessDenied", message);
  }
  const order = await orderOf(route, body);
  const job = isAsync ? studio.take(order, response) : await studio.make(order, response);
  if (!job) return;
  if (route === "legacy") legacy.add(job);
  if (isAsync) return reply({ output: { task_id: job.id, task_status: "PENDING" } });
  const error = ERRORS[job.status];
  if (error) refuse(job.status === "failed" ? 500 : 400, error.code, error.message);
  else reply(outcomeOf(job));
}

/** The jobs whose results have the older shape. */
const legacy = new WeakSet<Job>();

function outcomeOf(job: Job): { output?: object; usage?: object } {
  const { order } = job;
  const urls = job.results.map(({ url }) => url);
  if (order.medium === "video") {
    const usage = { video_count: 1, duration: order.seconds, SR: order.lines };
    return { output: { video_url: urls[0], orig_prompt: order.prompt }, usage };
  }
  const choices = urls.map((image) => ({
    finish_reason: "stop",
    message: { role: "assistant", content: [{ type: "image", image }] },
  }));
  const results = urls.map((url) => ({ url, orig_prompt: order.prompt }));
  const output = legacy.has(job) ? { results } : { choices, finished: true };
  return { output, usage: { image_count: order.count } };
}
