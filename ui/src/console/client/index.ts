// The server's routes, typed.

import type { ServicesApi } from "../../services";
import type * as Wire from "../contract";
import { Client, type Request } from "./client";

/** One level up from `/console/`, which also holds behind a proxy that adds a prefix. */
export const serverRoot = new URL("..", location.href);

export const client = new Client({
  root: serverRoot,
  storage: sessionStorage,
  tabs: new BroadcastChannel("works-square.session"),
});

/** Whose records a list holds. An empty id is everyone. */
export type Scope = { departmentId?: string; userId?: string };
export type PeopleQuery = Scope & { search?: string; role?: Wire.Role };
export type Cursor = string | null;
export type Sending = Pick<Request, "signal" | "onProgress">;

const get = <Reply>(path: string, query = {}) => client.json<Reply>(path, { query });
const post = <Reply = void>(path: string, body: unknown) =>
  client.json<Reply>(path, { method: "POST", body });
const put = <Reply>(path: string, body: unknown) =>
  client.json<Reply>(path, { method: "PUT", body });
const remove = <Reply = void>(path: string) => client.json<Reply>(path, { method: "DELETE" });

async function sendFile<Reply>(path: string, request: Request): Promise<Reply> {
  // Renews a stale token first: a browser may report a refusal in mid-upload as a lost connection.
  await api.me();
  return client.json<Reply>(path, request);
}

export const aboutQuery = { queryKey: ["about"], queryFn: () => client.about() };

export const api = {
  me: () => get<Wire.Me>("auth/me"),
  changePassword: (current: string, password: string) =>
    post("auth/password", { current, password }),

  tenants: () => get<Wire.Tenant[]>("admin/tenants"),
  createTenant: (tenant: Wire.NewTenant) => post<Wire.FirstPassword>("admin/tenants", tenant),
  updateTenant: (id: string, fields: Wire.TenantFields) =>
    put<Wire.Tenant>(`admin/tenants/${id}`, fields),

  classes: () => get<Wire.Department[]>("admin/departments"),
  createClass: (fields: Wire.DepartmentFields) =>
    post<Wire.Department>("admin/departments", fields),
  updateClass: (id: string, fields: Wire.DepartmentFields) =>
    put<Wire.Department>(`admin/departments/${id}`, fields),
  deleteClass: (id: string) => remove(`admin/departments/${id}`),

  people: (query: PeopleQuery, cursor: Cursor = null) =>
    get<Wire.Page<Wire.Person>>("admin/people", { ...query, cursor }),
  person: (id: string) => get<Wire.Person>(`admin/people/${id}`),
  createPerson: (person: Wire.NewPerson) => post<Wire.FirstPassword>("admin/people", person),
  updatePerson: (id: string, fields: Wire.PersonFields) =>
    put<Wire.Person>(`admin/people/${id}`, fields),
  deletePerson: (id: string) => remove(`admin/people/${id}`),

  resetPasswords: (userIds: string[]) =>
    post<Wire.FirstPassword[]>("admin/passwords", { userIds } satisfies Wire.PasswordReset),
  passwordSheet: (accounts: Wire.FirstPassword[]) =>
    client.blob("admin/passwords/export", { method: "POST", body: accounts }),

  previewRoster: (file: Blob) => post<Wire.Roster>("admin/roster/preview", file),
  checkRoster: (rows: Wire.RosterRow[]) =>
    post<Wire.Roster>("admin/roster", { rows, dryRun: true } satisfies Wire.RosterImport),
  importRoster: (rows: Wire.RosterRow[]) =>
    post<Wire.Roster>("admin/roster", { rows, dryRun: false } satisfies Wire.RosterImport),

  usage: (scope: Scope, days: number) => get<Wire.Usage>("usage", { ...scope, days }),
  conversations: (scope: Scope, cursor: Cursor) =>
    get<Wire.Page<Wire.ObservationSummary>>("observations", { ...scope, cursor }),
  // A student's app chose this id.
  conversation: (userId: string, id: string) =>
    get<Wire.Observation>(`observations/${userId}/${encodeURIComponent(id)}`),
  projects: (scope: Scope, cursor: Cursor) =>
    get<Wire.Page<Wire.SavedProject>>("saved-projects", { ...scope, cursor }),
  projectZip: (id: string) => client.blob(`saved-projects/${id}`),
  audit: (cursor: Cursor) => get<Wire.Page<Wire.AuditEntry>>("admin/audit", { cursor }),
};

export type ExhibitQuery = { query: string; status?: Wire.ExhibitStatus };
export type ExhibitFields = Omit<Wire.ExhibitChange, "revision">;

const exhibit = (id: string) => `admin/museum/prompts/${id}`;
const work = ({ workspaceId, assetId }: Wire.GeneratedWork) =>
  `admin/museum/works/${workspaceId}/${assetId}`;

export const museumApi = {
  exhibits: (query: ExhibitQuery, cursor: Cursor) =>
    get<Wire.Page<Wire.ExhibitRecord>>("admin/museum/prompts", { ...query, cursor }),
  exhibit: (id: string) => get<Wire.ExhibitRecord>(exhibit(id)),
  /** Revision 0 creates it. */
  save: (id: string, revision: number, fields: ExhibitFields) =>
    put<Wire.ExhibitRecord>(exhibit(id), { ...fields, revision }),
  remove: (id: string) => remove(exhibit(id)),
  review: ({ id, revision }: Wire.ExhibitRecord, publish: boolean) =>
    post<Wire.ExhibitRecord>(`${exhibit(id)}/review`, {
      revision,
      publish,
    } satisfies Wire.ExhibitReview),

  thumbnail: (id: string) =>
    client.blob(`${exhibit(id)}/picture`, { query: { thumbnail: "true" } }),
  setPicture: (id: string, picture: Blob) =>
    put<Wire.ExhibitRecord>(`${exhibit(id)}/picture`, picture),
  removePicture: (id: string) => remove<Wire.ExhibitRecord>(`${exhibit(id)}/picture`),

  import: (file: File, signal: AbortSignal) =>
    client.json<Wire.MuseumImport>("admin/museum/imports", {
      method: "POST",
      query: { name: file.name },
      body: file,
      signal,
    }),

  works: (scope: Scope, cursor: Cursor) =>
    get<Wire.Page<Wire.GeneratedWork>>("admin/museum/works", { ...scope, cursor }),
  workThumbnail: (of: Wire.GeneratedWork) => client.blob(work(of)),
  promote: (of: Wire.GeneratedWork) => post<Wire.ExhibitRecord>(work(of), undefined),
};

const LESSONS = "admin/learning/projects";

export const learningApi = {
  list: () => get<Wire.LessonListing[]>(LESSONS),
  read: (id: string) => get<Wire.LessonRecord>(`${LESSONS}/${id}`),
  /** A new id creates a draft. */
  upload: (id: string, file: File, how: Sending) =>
    sendFile<Wire.LessonRecord>(`${LESSONS}/${id}/archive`, {
      method: "PUT",
      query: { name: file.name },
      body: file,
      ...how,
    }),
  save: (id: string, change: Wire.LessonChange) =>
    put<Wire.LessonRecord>(`${LESSONS}/${id}`, change),
  release: (id: string, publish: boolean) =>
    post<Wire.LessonRecord>(`${LESSONS}/${id}/release`, { publish } satisfies Wire.LessonRelease),
  move: (id: string, before: string | null) =>
    post<Wire.LessonListing[]>(`${LESSONS}/${id}/move`, { before } satisfies Wire.LessonMove),
  remove: (id: string) => remove(`${LESSONS}/${id}`),

  picture: (id: string, pictureId: string) => client.blob(`${LESSONS}/${id}/pictures/${pictureId}`),
  setCover: (id: string, cover: Blob) => put<Wire.LessonRecord>(`${LESSONS}/${id}/cover`, cover),
  removeCover: (id: string) => remove<Wire.LessonRecord>(`${LESSONS}/${id}/cover`),
};

const RELEASES = "admin/plugins/releases";

export const pluginsApi = {
  shelf: () => get<Wire.PluginShelf>("admin/plugins"),
  /** The same content again gives the release that it made. */
  upload: (file: File, how: Sending) =>
    sendFile<Wire.ReleaseRecord>(RELEASES, { method: "POST", body: file, ...how }),
  contents: (id: string) => get<Wire.ReleaseContents>(`${RELEASES}/${id}`),
  setPublished: (id: string, published: boolean) =>
    put<Wire.ReleaseRecord>(`${RELEASES}/${id}`, { published } satisfies Wire.ReleaseChange),
  discard: (id: string) => remove(`${RELEASES}/${id}`),
};

const UPDATES = "admin/updates";

export const updatesApi = {
  list: () => get<Wire.AppRelease[]>(UPDATES),
  /** The same package again gives the release that it made. */
  upload: (file: File, signature: string, how: Sending) =>
    sendFile<Wire.AppRelease>(UPDATES, {
      method: "POST",
      query: { signature },
      body: file,
      ...how,
    }),
  change: (id: string, change: Wire.AppReleaseChange) =>
    put<Wire.AppRelease>(`${UPDATES}/${id}`, change),
  remove: (id: string) => remove(`${UPDATES}/${id}`),
};

const version = (id: string, number: number) => `projects/${id}/versions/${number}`;

export const worksApi = {
  list: (scope: Scope, onlyPending: boolean, cursor: Cursor = null) =>
    get<Wire.Page<Wire.Work>>("reviews", { ...scope, pending: onlyPending, cursor }),
  read: (id: string) => get<Wire.Work>(`projects/${id}`),
  cover: (id: string) => client.blob(`projects/${id}/cover`),
  inspect: (id: string, number: number) => get<Wire.VersionReview>(version(id, number)),
  source: (id: string, number: number, path: string) =>
    get<Wire.SourceFile>(`${version(id, number)}/source`, { path }),
  review: (id: string, number: number, verdict: Wire.WorkVerdict) =>
    post<Wire.Work>(`${version(id, number)}/review`, verdict),
  setLive: (id: string, change: Wire.LiveChange) => put<Wire.Work>(`projects/${id}/live`, change),
  remove: (id: string) => remove(`projects/${id}`),
};

export const servicesApi: ServicesApi = {
  overview: () => get("admin/services"),
  saveVendor: (id, draft) => put(`admin/vendors/${id}`, draft),
  removeVendor: (id) => remove(`admin/vendors/${id}`),
  vendorModels: (id) => get(`admin/vendors/${id}/models`),
  setSlot: (ability, models) => put(`admin/slots/${ability}`, models),
  test: (ability, model) => post("admin/services/test", { ability, model }),
  openUrl: (url) => window.open(url, "_blank", "noreferrer"),
};
