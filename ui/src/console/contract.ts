// Generated from the Rust types by `cargo xtask bindings`. Do not edit.

export type Ability = "chat" | "image" | "video" | "transcription" | "speech";

export type AbilityState = "ready" | "missing" | "failing";

export type AbilityStatus = { ability: Ability, state: AbilityState, 
/** Unless it is ready: what is missing, and which key adds it. */
advice: string | null, };

export type AppRelease = { id: string, platform: Platform, version: string, fileName: string, bytes: number, sha256: string, notes: string, published: boolean, uploadedBy: string, 
/** In seconds since the Unix epoch. */
createdAt: number, };

export type AppReleaseChange = { published: boolean, notes: string, };

export type AuditEntry = { id: string, 
/** Seconds since the Unix epoch. */
at: number, actor: string, 
/** Stable, such as `person.create`. */
action: string, 
/** In Chinese. */
summary: string, };

/** One user's points in this period. What is reserved for a call under way counts as used. */
export type Balance = { period: Period, used: number, 
/** `null` is no cap. */
allowance: number | null, 
/** The less of what is left to the user and to their class. `null` is no cap. */
remaining: number | null, };

export type CheckedRow = { row: RosterRow, outcome: RowOutcome, };

export type DayUsage = { 
/** `YYYY-MM-DD`, by the server's time zone. */
date: string, ability: Ability, points: number, calls: number, };

/** A class. */
export type Department = { id: string, members: number, 
/** In this period. */
used: number, name: string, switches: { [key in Module]?: boolean }, 
/** For each member who has none of their own. */
allowanceEach: number | null, 
/** For all members together. */
allowance: number | null, };

export type DepartmentFields = { name: string, switches: { [key in Module]?: boolean }, 
/** For each member who has none of their own. */
allowanceEach: number | null, 
/** For all members together. */
allowance: number | null, };

export type ExhibitChange = { 
/** The one that the curator saw, or 0 for a new exhibit. */
revision: number, title: string, prompt: string, medium: Medium, scene: string, style: string, subject: string, author: string, 
/** Words, or a URL. */
source: string, licence: string, 
/** Who allowed the picture's use. */
pictureRights: string, };

/** An exhibit as its curators see it. */
export type ExhibitRecord = { status: ExhibitStatus, 
/** Grows with each change. */
revision: number, 
/** The labels of the rights fields that must be filled before it can show. */
missing: Array<string>, addedBy: string, 
/** Empty if nobody has. */
reviewedBy: string, updatedAt: number, id: string, hasPicture: boolean, title: string, prompt: string, medium: Medium, scene: string, style: string, subject: string, author: string, 
/** Words, or a URL. */
source: string, licence: string, 
/** Who allowed the picture's use. */
pictureRights: string, };

export type ExhibitReview = { 
/** The one that was reviewed. */
revision: number, 
/** Or else it is withdrawn. */
publish: boolean, };

export type ExhibitStatus = "draft" | "published" | "withdrawn";

/** A password that the server has made. It is shown this once. */
export type FirstPassword = { username: string, name: string, department: string, password: string, };

export type GatewayModel = { id: string, 
/** The gateway passes this vendor's own request fields through. */
owned_by: Provider, model_capabilities: ModelCapabilities, };

export type Gender = "male" | "female" | "other";

/** A work that a curator may promote. */
export type GeneratedWork = { workspaceId: string, assetId: string, at: number, name: string, medium: Medium, hasThumbnail: boolean, maker: string, };

/** A tool that the server runs. The server defines it; a package only names it. */
export type HostedTool = { name: string, 
/** What it does, in Chinese. */
label: string, description: string, 
/** JSON Schema. */
parameters: unknown, effect: ToolEffect, };

export type ImportProblem = { 
/** A file, and perhaps a row of it. */
place: string, message: string, };

export type KeyState = "none" | "saved" | "lost";

export type LessonArchive = { bytes: number, sha256: string, files: number, };

export type LessonChange = { readme: string, 
/** The one that the curator saw. */
revision: number, title: string, summary: string, level: LessonLevel, tags: Array<string>, };

export type LessonLevel = "beginner" | "intermediate" | "advanced";

/** A row of the curators' list. */
export type LessonListing = { status: LessonStatus, archive: LessonArchive, updatedBy: string, updatedAt: number, id: string, 
/** A picture's id, which changes with the picture. */
coverId: string | null, title: string, summary: string, level: LessonLevel, tags: Array<string>, };

/** A picture from the archive that the README shows. */
export type LessonMedia = { 
/** As the README has it, without percent-escapes. */
source: string, pictureId: string, mime: string, };

export type LessonMove = { 
/** The id of the one that it is to come before. `null` for the end. */
before: string | null, };

/** A client loads no image but those that are listed here. */
export type LessonReadme = { markdown: string, 
/** Checked HTTPS addresses, as a browser's `URL` writes them. */
images: Array<string>, media: Array<LessonMedia>, };

export type LessonRecord = { 
/** Of the fields and the README. */
revision: number, readme: LessonReadme, 
/** The one inside the archive, where that differs. */
offeredReadme: string | null, 
/** The labels of what keeps it from being published. */
missing: Array<string>, 
/** Images that will not show, and why Code would not import it. */
warnings: Array<string>, status: LessonStatus, archive: LessonArchive, updatedBy: string, updatedAt: number, id: string, 
/** A picture's id, which changes with the picture. */
coverId: string | null, title: string, summary: string, level: LessonLevel, tags: Array<string>, };

export type LessonRelease = { 
/** False withdraws it. */
publish: boolean, };

export type LessonStatus = "draft" | "published" | "withdrawn";

export type LiveChange = { 
/** An approved version, or `null` to withdraw the work. */
version: number | null, 
/** The live version that the caller saw. */
expected: number | null, 
/** From a reviewer who withdraws another's work. */
reason?: string, };

export type Login = { username: string, password: string, };

export type Me = { id: string, username: string, tenantId: string, departmentId: string | null, role: Role, 
/** `server.manage`, `tenant.manage` and `class.manage`. */
permissions: Array<string>, modules: Modules, profile: Profile, offer: Offer, };

export type Medium = "image" | "video";

/** In the gateway's spelling, which is OpenAI's. */
export type ModelCapabilities = { images: boolean, thinking_levels: Array<ThinkingLevel>, web_search: boolean, context_window: number, };

export type ModelTest = { ability: Ability, model: string, };

export type Module = "code" | "canvas" | "robot" | "learning";

/** Which modules a user may open. One that a server does not mention is open. */
export type Modules = { code: boolean, canvas: boolean, robot: boolean, learning: boolean, };

export type MuseumImport = { added: number, duplicates: number, problems: Array<ImportProblem>, };

export type NewPerson = { username: string, name: string, role: Role, 
/** Empty for none. */
phone: string, 
/** Empty for none. */
department: string, 
/** A teacher's classes. */
teaches: Array<string>, switches: { [key in Module]?: boolean }, disabled: boolean, 
/** `null` leaves it to the class, and then to the tenant. */
allowance: number | null, };

export type NewTenant = { name: string, 
/** The user name of its first administrator. */
administrator: string, };

/** All the questions and answers of one conversation so far. It replaces the one before. */
export type Observation = { conversationId: string, projectName: string, title: string, messages: Array<ObservedMessage>, };

export type ObservationSummary = { userId: string, userName: string, conversationId: string, projectName: string, title: string, questions: number, 
/** Seconds since the Unix epoch. */
updatedAt: number, };

export type ObservedMessage = { fromUser: boolean, 
/** Natural language only. */
text: string, };

/** What the server can do for a user now. */
export type Offer = { abilities: Array<AbilityStatus>, models: Array<GatewayModel>, };

export type PackagedSkill = { name: string, description: string, 
/** Of its `SKILL.md` in the package, with `/` between the parts. */
path: string, };

/** Part of a list. */
export type Page<T> = { items: Array<T>, 
/** The `cursor` that gives the next part, if there is one. */
next: string | null, };

export type PasswordChange = { current: string, password: string, };

export type PasswordReset = { userIds: Array<string>, };

export type Period = "day" | "week" | "month" | "total";

export type Person = { id: string, username: string, departmentId: string | null, 
/** What all levels of switches come to. */
modules: Modules, 
/** What all levels of allowances come to. `null` is no cap. */
cap: number | null, 
/** In this period. */
used: number, name: string, role: Role, 
/** Empty for none. */
phone: string, 
/** Empty for none. */
department: string, 
/** A teacher's classes. */
teaches: Array<string>, switches: { [key in Module]?: boolean }, disabled: boolean, 
/** `null` leaves it to the class, and then to the tenant. */
allowance: number | null, };

/** Classes go by name, and one that does not exist yet is made. */
export type PersonFields = { name: string, role: Role, 
/** Empty for none. */
phone: string, 
/** Empty for none. */
department: string, 
/** A teacher's classes. */
teaches: Array<string>, switches: { [key in Module]?: boolean }, disabled: boolean, 
/** `null` leaves it to the class, and then to the tenant. */
allowance: number | null, };

export type PersonUsage = { userId: string, name: string, points: number, calls: number, };

/** A model in a slot. A `null` field is worked out from the model and the slot. */
export type PickedModel = { vendorId: string, model: string, 
/** Points for the slot's unit. */
price: number | null, 
/** Chat: points for 1,000 tokens of input. */
inputPrice: number | null, images: boolean | null, contextWindow: number | null, webSearch: boolean | null, 
/** Speech. */
voice: string | null, };

/** A system and an architecture, as Tauri's updater names them. */
export type Platform = "windows-x86_64" | "darwin-aarch64" | "darwin-x86_64" | "linux-x86_64" | "linux-aarch64";

export type PluginRecord = { id: string, 
/** Newest first. */
releases: Array<ReleaseRecord>, 
/** How many have it in their library. */
acquiredBy: number, };

/** All of a tenant's plugins, for its administrators. */
export type PluginShelf = { publicKey: string, plugins: Array<PluginRecord>, };

/** The body of every failed request. */
export type Problem = { code: ProblemCode, 
/** In Chinese: what happened, and what to do next. */
message: string, 
/** Technical, where the caller can use it. */
detail?: string, };

export type ProblemCode = "invalidInput" | "wrongCredentials" | "unauthenticated" | "forbidden" | "notFound" | "conflict" | "throttled" | "outOfPoints" | "overQuota" | "vendorRefused" | "unavailable" | "internal";

export type Profile = { 
/** A hash of the picture at `/api/profile/avatar`. */
avatar: string | null, 
/** Whether the user has saved the details, rather than only been given a name. */
confirmed: boolean, name: string, age: number | null, gender: Gender | null, };

export type Provider = "deepseek" | "dashscope" | "zhipu" | "kimi" | "ark" | "siliconflow" | "openrouter" | "openai" | "anthropic" | "ollama" | "lmstudio" | "school" | "custom";

export type Refresh = { refreshToken: string, 
/** Random. Repeat it when a reply was lost, and the repeat does not count as a second use. */
operationId: string, 
/** How long ago the user last touched the app. The session slides from then, not from now. */
idleSeconds: number, };

export type Release = { id: string, 
/** Of the archive. */
sha256: string, bytes: number, 
/** Ed25519, in hex. */
signature: string, 
/** Seconds since the Unix epoch. */
createdAt: number, pluginId: string, version: string, name: string, summary: string, skills: Array<PackagedSkill>, 
/** Empty for a `skill_only` package. */
tools: Array<HostedTool>, };

export type ReleaseChange = { published: boolean, };

export type ReleaseContents = { files: Array<string>, skills: Array<SkillText>, };

export type ReleaseRecord = { release: Release, status: ReleaseStatus, uploadedBy: string, };

export type ReleaseStatus = "draft" | "published" | "withdrawn";

export type Role = "admin" | "teacher" | "student";

export type Roster = { rows: Array<CheckedRow>, 
/** The columns and sheets that were not used. */
notes: Array<string>, };

export type RosterImport = { rows: Array<RosterRow>, 
/** Checks the rows, and creates nobody. */
dryRun: boolean, };

/** One person of a roster, as text that can be corrected and sent back. */
export type RosterRow = { 
/** Where it is in the file, such as `第 3 行`. */
place: string, name: string, username: string, phone: string, 
/** For a teacher, any number of classes. */
department: string, 
/** 学生, 教师, or empty for a student. */
role: string, };

export type RowOutcome = { "state": "ready" } | { "state": "exists" } | { "state": "invalid", message: string, } | { "state": "created", account: FirstPassword, };

export type SavedProject = { id: string, userId: string, 
/** Its owner's name. */
userName: string, 
/** One user has one project of a name. */
name: string, 
/** Of the ZIP. A save names the one that it replaces. */
sha256: string, bytes: number, 
/** Seconds since the Unix epoch. */
savedAt: number, };

/** What anyone may know about a server. */
export type ServerInfo = { 
/** Random, and the same wherever the server moves. */
id: string, version: string, hasAdministrator: boolean, 
/** Whether it can send login codes. */
sms: boolean, 
/** The largest ZIP that Learning takes. */
learningUploadMb: number, };

export type Services = { vendors: Array<Vendor>, 
/** One for each ability. */
slots: Array<Slot>, presets: Array<VendorPreset>, };

export type SkillText = { name: string, text: string, };

export type Slot = { status: AbilityStatus, 
/** Users choose among the chat models. Of another slot's, the first is used. */
models: Array<SlotModel>, 
/** What a price is for, in Chinese. */
unit: string, defaultPrice: number, defaultInputPrice: number | null, };

export type SlotModel = { picked: PickedModel, 
/** When a call last changed what is known of it, in seconds. `null` if it has never been called. */
checkedAt: number | null, 
/** Why it did not work then. */
problem: string | null, 
/** For chat. */
capabilities: ModelCapabilities | null, };

export type SourceChange = "added" | "modified" | "removed";

export type SourceEntry = { path: string, bytes: number, change: SourceChange | null, };

/** One file, in the version that it is compared with and in this one. */
export type SourceFile = { before: string | null, after: string | null, 
/** If not, it is binary or too long to show. */
isText: boolean, };

export type Tenant = { id: string, people: number, name: string, 
/** When allowances start afresh. */
period: Period, 
/** For each student whose class sets none. `null` is no cap. */
allowanceEach: number | null, };

export type TenantFields = { name: string, 
/** When allowances start afresh. */
period: Period, 
/** For each student whose class sets none. `null` is no cap. */
allowanceEach: number | null, };

export type ThinkingLevel = "off" | "low" | "medium" | "high" | "max";

export type Ticket = { ticket: string, };

export type Tokens = { 
/** Sent as `Authorization: Bearer`. */
accessToken: string, 
/** Seconds until the access token expires. */
expiresIn: number, 
/** Works once. A second use ends the session, since one of the two users is a thief. */
refreshToken: string, };

export type ToolEffect = "read" | "confirm";

export type Usage = { 
/** Every day that was asked for, oldest first. */
dates: Array<string>, 
/** Only those with any use. */
days: Array<DayUsage>, 
/** The 100 who used most. */
people: Array<PersonUsage>, };

export type Vendor = { id: string, provider: Provider, name: string, baseUrl: string, key: KeyState, };

export type VendorDraft = { provider: Provider, 
/** Empty for the preset's. */
name: string, 
/** Empty for the preset's. */
baseUrl: string, 
/** `null` keeps the saved key, and `""` is none. */
apiKey: string | null, };

export type VendorPreset = { provider: Provider, name: string, 
/** Empty when it must be typed. */
baseUrl: string, needsKey: boolean, keyUrl: string | null, 
/** What it can be picked for. */
abilities: Array<Ability>, 
/** The empty slots that adding it fills. */
fills: Array<Ability>, };

export type VersionReview = { 
/** Where this version runs, for an hour. */
previewUrl: string | null, 
/** The last approved version before it. */
comparedWith: number | null, files: Array<SourceEntry>, 
/** All that its link would serve. The author built them, so they need not come from that source. */
buildFiles: Array<string>, };

export type VersionStatus = "pending" | "approved" | "rejected" | "superseded";

export type Work = { id: string, key: string, kind: WorkKind, title: string, summary: string, authorId: string, authorName: string, 
/** Seconds since the Unix epoch, as are the other times. */
createdAt: number, liveVersion: number | null, 
/** It answers only while a version is live. `null` where the server has no listener for works. */
link: string | null, 
/** Why a reviewer withdrew it. Its author cannot bring it back. */
takenDown: string | null, 
/** Whether the caller may. */
canReview: boolean, 
/** Newest first. */
versions: Array<WorkVersion>, };

export type WorkKind = "game" | "app";

export type WorkVerdict = { approve: boolean, reason: string, };

export type WorkVersion = { number: number, status: VersionStatus, 
/** The reviewer's words. */
reason: string, reviewedBy: string, submittedAt: number, reviewedAt: number | null, 
/** Of both archives. */
bytes: number, sourceSha256: string, buildSha256: string, };
