// Generated from the Rust types by `cargo xtask bindings`. Do not edit.

export type Ability = "chat" | "image" | "video" | "transcription" | "speech";

export type AbilityState = "ready" | "missing" | "failing";

export type AbilityStatus = { ability: Ability, state: AbilityState, 
/** Unless it is ready: what is missing, and which key adds it. */
advice: string | null, };

export type AccountDraft = { connection: Connection, name: string, models: Array<ModelSettings>, };

export type AccountRef = { accountId: Id, };

export type Activity = "idle" | "running" | "asking";

export type Agent = { 
/** Made by the interface, and never changed. */
id: Id, name: string, role: string, 
/** The name of one of the interface's presets. */
avatar: string, 
/** The user's own picture, which takes the preset's place. */
avatarImage: AttachmentId | null, 
/** One that this version does not have is kept, and has no effect. */
skillIds: Array<string>, instructions: string, 
/** Only the first value for its new conversations. */
model: ModelChoice | null, };

/** Names only the agents that changed, so that it cannot undo an edit made elsewhere to another. */
export type AgentChanges = { save: Array<Agent>, remove: Array<Id>, projectId: Id, };

/** `allow` and `deny` are also the yes and no of a `confirm`. */
export type Answer = { "type": "allow" } | { "type": "allowAlways" } | { "type": "deny" } | { "type": "text", text: string, } | { "type": "cancel" };

export type Answering = { requestId: Id, answer: Answer, projectId: Id, conversationId: Id, };

export type AppInfo = { version: string, 
/** False in a browser, where paths are typed instead of picked. */
dialogs: boolean, system: string, packaged: boolean, };

export type Archiving = { archived: boolean, projectId: Id, conversationId: Id, };

export type Asset = { id: string, at: number, name: string, medium: Medium, mime: string, bytes: number, 
/** `null` for a video. */
width: number | null, height: number | null, hasThumbnail: boolean, 
/** `null` for an upload. */
taskId: string | null, 
/** Why it cannot begin a video, if it cannot. */
firstFrameProblem: string | null, };

export type AssetRef = { assetId: Id, thumbnail: boolean, workspaceId: Id, };

export type AssetUpload = { assetId: Id, name: string, workspaceId: Id, };

export type Attachment = { id: AttachmentId, name: string, mime: string, };

/** A hash of the picture, and its extension. So uploading twice stores it once. */
export type AttachmentId = string;

export type AttachmentImport = { attachment: Attachment, projectId: Id, };

export type AttachmentRef = { attachmentId: AttachmentId, projectId: Id, };

export type AttachmentUpload = { name: string, projectId: Id, };

/** Who can open a link. */
export type Audience = "computer" | "lan" | "school";

export type BackupFile = { path: string, };

export type BackupSummary = { createdAt: number, version: string, username: string, 
/** The embedded server with its accounts and the settings, and not one account. */
whole: boolean, projects: Array<string>, };

/** One user's points in this period. What is reserved for a call under way counts as used. */
export type Balance = { period: Period, used: number, 
/** `null` is no cap. */
allowance: number | null, 
/** The less of what is left to the user and to their class. `null` is no cap. */
remaining: number | null, };

/** A student's agent, which a robot can be lent to. */
export type Borrower = { agentId: string, agentName: string, userName: string, className: string, };

export type BorrowerSearch = { search: string, };

export type BrowserDevice = "fit" | "desktop" | "phone";

export type BrowserInput = { "type": "mouse" } & MouseInput | { "type": "wheel", x: number, y: number, deltaX: number, deltaY: number, modifiers: number, } | { "type": "key" } & KeyInput | { "type": "compose", text: string, } | { "type": "text", text: string, } | { "type": "paste", text: string, };

export type BrowserNotice = { id: number, text: string, };

export type BrowserPhase = "starting" | "ready" | "failed";

export type BrowserRef = { projectId: Id, };

export type BrowserState = { phase: BrowserPhase, error: HostError | null, 
/** Empty until a page has been opened. */
url: string, title: string, loading: boolean, canGoBack: boolean, canGoForward: boolean, 
/** The address did not load, or the page crashed. */
loadError: HostError | null, device: BrowserDevice, size: PageSize, 
/** It is in a window of its own, and sends no frames. */
windowed: boolean, agentActive: boolean, dialog: PageDialog | null, 
/** Chromium draws a `<select>`'s menu outside the frames, so the panel draws it instead. */
menu: PageMenu | null, cursor: string, 
/** The text field that has the focus. Without one, an input method must not take a game's keys. */
editing: PageRect | null, notice: BrowserNotice | null, preview: PreviewState, };

export type CanvasEvent = { "type": "workspace", workspace: Workspace, } | { "type": "reply", runId: string, text: string, } | { "type": "offline", error: HostError, };

export type ChangeKind = "added" | "modified" | "deleted";

export type ChangeSummary = { 
/** The id of the user's message. */
turnId: Id, 
/** When a file last changed. It moves even if the counts do not. */
at: number, files: number, added: number, removed: number, };

export type ChangedFile = { turnId: Id, path: string, projectId: Id, conversationId: Id, };

export type ChangedKey = { pinned: string, offered: string, };

export type CodeLogin = { phone: string, code: string, };

export type CodeRequest = { phone: string, };

export type CodeSent = { 
/** Seconds until another code may be asked for. */
resendIn: number, };

export type Confirmation = { title: string, facts: Array<ConfirmationFact>, warning: string | null, 
/** The label of the button that says yes. */
accept: string, };

export type ConfirmationFact = { label: string, values: Array<string>, };

export type Connection = { 
/** Made by the interface, so that saving twice saves one account. */
accountId: Id, provider: Provider, baseUrl: string, 
/** `null` means the saved key, and `""` none. */
apiKey: Secret | null, };

export type ConnectionReport = { 
/** The address that worked. */
baseUrl: string, 
/** The full URL that was called. */
url: string, 
/** False when only the list of models was asked for. */
chatted: boolean, };

export type ConnectionTest = { connection: Connection, modelId: string | null, };

export type ConsoleEntry = { id: number, level: ConsoleLevel, text: string, 
/** Such as `game.js:12`. */
source: string | null, 
/** How many times in a row. */
count: number, };

export type ConsoleLevel = "log" | "warning" | "error";

/** A batch's `seq` is the previous event's plus one. After a gap, subscribe again. */
export type ConversationEvent = { "type": "snapshot", generation: number, seq: number, nodes: Array<TimelineNode>, earlier: number | null, state: ConversationState, } | { "type": "patch-batch", generation: number, seq: number, patches: Array<Patch>, };

export type ConversationRef = { projectId: Id, conversationId: Id, };

export type ConversationState = { run: RunPhase, 
/** The agent server has not confirmed the prompt for 10 s. Until it does, only an abort is taken. */
unconfirmed: boolean, 
/** A dead agent server is being replaced. */
reconnecting: boolean, request: Request | null, 
/** In the order of delivery. */
queue: Array<QueuedMessage>, usage: TokenUsage, 
/** What the latest turn did to the project's files. */
changes: ChangeSummary | null, };

export type ConversationSummary = { activity: Activity, id: Id, 
/** May name no agent: one that was removed, or the command line's default one. */
agentId: Id, 
/** Stored empty until the first message, and shown as 新对话. */
title: string, updatedAt: number, model: ModelChoice | null, archived: boolean, unread: boolean, usage: TokenUsage, };

export type Creation = { kind?: ProjectKind, 
/** Made by the interface, so that repeating the call creates one project. */
projectId: Id, name: string, 
/** `null` for the default folder. */
parent: string | null, };

export type Credentials = { username: string, 
/** `null` for the remembered one. */
password: Secret | null, remember?: boolean, };

export type CurrentProject = { projectId: Id | null, };

export type DataClearing = { collection: string | null, key: string, };

export type DataCollection = { name: string, description: string, documents: number, bytes: number, };

export type DataDocument = { id: string, value: unknown, 
/** Seconds since the Unix epoch. */
updatedAt: number, };

export type DataOverview = { currentKey: Id | null, projects: Array<DataProject>, quota: DataQuota, };

export type DataProject = { key: string, name: string, collections: Array<DataCollection>, };

/** `projects` is for an account, and the rest for each project. */
export type DataQuota = { projects: number, collections: number, documents: number, documentBytes: number, projectBytes: number, };

export type DayUsage = { 
/** `YYYY-MM-DD`, by the server's time zone. */
date: string, ability: Ability, points: number, calls: number, };

export type Deliverable = { path: string, kind: DeliverableKind, title: string, size: number, modifiedAt: number, viewer: DeliverableViewer, };

export type DeliverableKind = "page" | "slides" | "image" | "document";

export type DeliverableViewer = "browser" | "file" | "outline" | "none";

export type Deliverables = { 
/** Newest first. */
items: Array<Deliverable>, truncated: boolean, };

/** What becomes of a message that is sent during a run. */
export type Delivery = "steer" | "followUp";

export type DesignDecision = "open" | "confirmed" | "locked";

export type DesignEdit = { "type": "set", field: DesignField, value: DesignValue | null, } | { "type": "accept", field: DesignField, } | { "type": "reject", field: DesignField, } | { "type": "lock", field: DesignField, } | { "type": "unlock", field: DesignField, } | { "type": "restore", assetId: string, };

export type DesignEditResult = { form: DesignForm, effects: DesignEffects, };

/** What became of each field that a change named. */
export type DesignEffects = { changed: Array<DesignField>, suggested: Array<DesignField>, 
/** It had changed meanwhile. A value that was meant for it is now its suggestion. */
stale: Array<DesignField>, locked: Array<DesignField>, };

export type DesignField = "medium" | "purpose" | "subject" | "style" | "composition" | "palette" | "light" | "lettering" | "avoid" | "motion" | "camera" | "aspect" | "count" | "duration" | "reference";

export type DesignFieldState = { value: DesignValue | null, source: DesignSource, decision: DesignDecision, suggestion: DesignSuggestion | null, 
/** The versions in which its value, and its suggestion, last changed. */
changedIn: number, suggestedIn: number, };

export type DesignForm = { 
/** Grows by one with each change. */
version: number, fields: { [key in DesignField]?: DesignFieldState }, };

export type DesignMessage = { operationId: Id, text: string, workspaceId: Id, };

export type DesignQuestion = { text: string, choices: Array<string>, };

/** What the user said, and the design agent's answer. */
export type DesignRun = { id: string, at: number, status: DesignRunStatus, said: string, 
/** Grows while it runs. */
reply: string, question: DesignQuestion | null, effects: DesignEffects, problem: Problem | null, };

export type DesignRunRef = { runId: Id, workspaceId: Id, };

export type DesignRunStatus = "running" | "done" | "failed" | "cancelled";

export type DesignSource = "default" | "chat" | "agent" | "user" | "work";

/** A value that waits to be accepted or rejected, and is in no quote until it is accepted. */
export type DesignSuggestion = { 
/** `null` would empty the field. */
value: DesignValue | null, 
/** `user` for an edit that came too late. */
source: DesignSource, reason: string, };

/** A list is replaced whole. */
export type DesignValue = number | string | Array<string>;

export type DeviceChange = { "type": "rename", alias: string, } | { "type": "move", agentId: string, } | { "type": "lend", agentId: string, } | { "type": "return" } | { "type": "volume", level: number, } | { "type": "brightness", level: number, };

export type DeviceChoice = { device: BrowserDevice, projectId: Id, };

export type DeviceSwitch = { enabled: boolean, 
/** With its source, as on the board. */
pluginId: string, };

export type DialogAnswer = { accept: boolean, text: string, projectId: Id, };

export type DiffLine = { kind: LineKind, text: string, };

export type DocumentsQuery = { collection: string, cursor: string, key: string, };

export type Download = { id: Id, lessonId: Id, title: string, state: DownloadState, };

export type DownloadOutcome = "saved" | "cancelled";

export type DownloadRef = { downloadId: Id, };

export type DownloadState = { "type": "choosing" } | { "type": "running", done: number, total: number, reconnecting: boolean, } | { "type": "checking" } | { "type": "saved" } | { "type": "cancelled" } | { "type": "failed", error: HostError, };

export type DraftChange = { text: string, projectId: Id, conversationId: Id, };

export type DropPhase = "over" | "drop" | "leave";

export type DroppedFile = { id: Id, name: string, };

export type DroppedFileRef = { id: Id, };

/** What went wrong, for code to branch on. */
export type ErrorCode = "invalidInput" | "notFound" | "conflict" | "signedOut" | "wrongCredentials" | "forbidden" | "throttled" | "unreachable" | "unavailable" | "storage" | "damaged" | "newerVersion" | "vaultLocked" | "projectMissing" | "modelNotSet" | "modelKey" | "modelBalance" | "modelAddress" | "modelUnknown" | "modelBusy" | "modelFailed" | "outOfPoints" | "overQuota" | "service" | "contextFull" | "agentServer" | "stuck" | "noBrowser" | "noWifi" | "cancelled" | "internal";

export type Exhibit = { id: string, hasPicture: boolean, title: string, prompt: string, medium: Medium, scene: string, style: string, subject: string, author: string, 
/** Words, or a URL. */
source: string, licence: string, 
/** Who allowed the picture's use. */
pictureRights: string, };

export type ExhibitCard = { id: string, title: string, 
/** How the prompt begins. */
excerpt: string, medium: Medium, scene: string, style: string, subject: string, author: string, hasPicture: boolean, };

export type ExhibitPicture = { id: Id, thumbnail: boolean, };

export type ExhibitRef = { id: Id, };

export type ExportFormat = "markdown" | "html";

export type Exporting = { format: ExportFormat, projectId: Id, conversationId: Id, };

/** How many would be found with this value of a filter, and the rest of the query as it is. */
export type Facet = { name: string, count: number, };

export type FileChange = { path: string, kind: ChangeKind, added: number, removed: number, hasEarlier: boolean, };

export type FileDiff = { "kind": "text", hunks: Array<Hunk>, truncated: boolean, } | { "kind": "binary" } | { "kind": "tooLarge" };

/** The position is in CSS pixels. Only a `drop` has files. */
export type FileDrop = { phase: DropPhase, x: number, y: number, files: Array<DroppedFile>, };

export type FileImport = { folder: string | null, name: string, projectId: Id, };

export type FileName = { name: string, };

export type FilePreview = { "kind": "text", text: string, truncated: boolean, } | { "kind": "image", mime: string, } | { "kind": "audio", mime: string, } | { "kind": "video", mime: string, } | { "kind": "other", size: number, };

export type FileQuery = { query: string, projectId: Id, };

export type FolderEntry = { name: string, isFolder: boolean, size: number, modifiedAt: number, };

export type FolderListing = { folder: string, 
/** Folders first. Empty for a folder that is gone. */
entries: Array<FolderEntry>, truncated: boolean, };

export type FolderPath = { path: string, };

export type Forking = { messageId: Id, newId: Id, projectId: Id, conversationId: Id, };

export type FormEdits = { operationId: Id, baseVersion: number, edits: Array<DesignEdit>, workspaceId: Id, };

export type FrameRequest = { after: number, projectId: Id, };

export type FreshQuote = { 
/** From now. `expiresAt` is by the server's clock, and a lab computer's is often wrong. */
validSeconds: number, id: string, formVersion: number, medium: Medium, 
/** Such as `16:9`. */
aspect: string, count: number, 
/** Such as `PNG`. */
format: string, durationSeconds: number | null, warnings: Array<string>, 
/** If all of it arrives. */
points: number, expiresAt: number, };

export type GatewayModel = { id: string, 
/** The gateway passes this vendor's own request fields through. */
owned_by: Provider, model_capabilities: ModelCapabilities, };

export type Gender = "male" | "female" | "other";

export type GenerationRef = { taskId: Id, workspaceId: Id, };

export type GenerationStatus = "queued" | "generating" | "saving" | "cancelling" | "done" | "partial" | "failed" | "unknown" | "cancelled";

/** It has its quote's id, so a quote makes one task however often it is confirmed. */
export type GenerationTask = { id: string, at: number, quote: Quote, status: GenerationStatus, 
/** The works that have arrived. */
assetIds: Array<string>, 
/** For those. */
points: number, 
/** Why some did not; or, while it is open, what it waits for someone to mend. */
problem: Problem | null, };

/** The leases that are held for one purpose. */
export type HeldLeases = { count: number, 
/** When the oldest was taken, in milliseconds. */
since: number, 
/** `None` for what belongs to the app as a whole. */
module: Module | null, kind: LeaseKind, 
/** In Chinese, since users see it. */
reason: string, };

export type HistoryPage = { nodes: Array<TimelineNode>, 
/** The cursor for the nodes before these, if there are any. */
earlier: number | null, };

/** `message` says in Chinese what happened and what to do next. `detail` is technical, and holds no secret. */
export type HostError = { code: ErrorCode, message: string, detail: string | null, };

export type Hotspot = { ssid: string, signal: number, };

export type HotspotChoice = { 
/** `null` when the user joins it themselves. */
ssid: string | null, };

export type Hunk = { 
/** Counted from 1. */
oldStart: number, newStart: number, lines: Array<DiffLine>, };

/** Letters, digits, `-` and `_`. Ids come from untrusted files, and this makes them safe in a path. */
export type Id = string;

/** What to do when the school's copy was saved from elsewhere. */
export type IfNewer = "ask" | "overwrite" | "copy";

export type InputAction = "down" | "up" | "move";

export type InputBatch = { events: Array<BrowserInput>, projectId: Id, };

export type JobEvent = { "type": "progress", done: number, total: number, } | { "type": "done", notes: Array<string>, };

export type KeyInput = { action: InputAction, key: string, code: string, keyCode: number, repeat: boolean, modifiers: number, };

export type KeyState = "none" | "saved" | "lost";

/** Where the key that seals secrets is kept. With `memory`, secrets are lost at exit. */
export type KeyStorage = "keyring" | "keyFile" | "memory";

export type KindChange = { kind: ProjectKind, projectId: Id, };

/** How late the host's timers fire: in the last second, and since the watching began. */
export type Lag = { latestMs: number, worstMs: number, };

export type LeaseKind = "idle" | "work" | "service";

export type Lesson = { readme: LessonReadme, archive: LessonArchive, updatedAt: number, id: string, 
/** A picture's id, which changes with the picture. */
coverId: string | null, title: string, summary: string, level: LessonLevel, tags: Array<string>, };

export type LessonArchive = { bytes: number, sha256: string, files: number, };

/** A project of the catalog. It is a lesson here, since Code's and the saved ones are projects too. */
export type LessonCard = { id: string, 
/** A picture's id, which changes with the picture. */
coverId: string | null, title: string, summary: string, level: LessonLevel, tags: Array<string>, };

export type LessonLevel = "beginner" | "intermediate" | "advanced";

/** A picture from the archive that the README shows. */
export type LessonMedia = { 
/** As the README has it, without percent-escapes. */
source: string, pictureId: string, mime: string, };

export type LessonPage = { items: Array<LessonCard>, next: string | null, total: number, 
/** The commonest first. */
tags: Array<Facet>, };

export type LessonPictureRef = { pictureId: Id, lessonId: Id, };

export type LessonQuery = { 
/** Every word must occur in the title, summary or tags. */
query: string, level: LessonLevel | null, tag: string, 
/** Empty for the first page. */
cursor: string, };

/** A client loads no image but those that are listed here. */
export type LessonReadme = { markdown: string, 
/** Checked HTTPS addresses, as a browser's `URL` writes them. */
images: Array<string>, media: Array<LessonMedia>, };

export type LessonRef = { lessonId: Id, };

export type LibraryChange = { inLibrary: boolean, 
/** With its source, as on the board. */
pluginId: string, };

export type LineKind = "same" | "added" | "removed";

export type Link = { url: string, };

export type ListeningSwitch = { on: boolean, };

export type LiveSwitch = { version: number | null, expected: number | null, workId: string, };

export type Loan = { userName: string, agentName: string, };

export type Marking = { unread: boolean, projectId: Id, conversationId: Id, };

export type McpAssignment = { agentId: Id, serverIds: Array<Id>, projectId: Id, };

export type McpDraft = { 
/** Made by the interface, so that saving twice saves one server. */
id: Id, name: string, transport: McpTransport, enabled: boolean, timeoutSeconds: number, };

export type McpProject = { projectId: Id, };

export type McpServer = { status: McpStatus, 
/** Its last failure, until it next starts. */
error: HostError | null, secretsLost: boolean, 
/** `null` until it has started once. */
tools: Array<McpToolSummary> | null, 
/** Made by the interface, so that saving twice saves one server. */
id: Id, name: string, transport: McpTransport, enabled: boolean, timeoutSeconds: number, };

export type McpServerRef = { serverId: Id, };

export type McpStatus = "stopped" | "starting" | "running";

export type McpToolSummary = { name: string, description: string, };

/** A value that is `null`, or `***` in a URL's query, stands for the saved one. */
export type McpTransport = { "type": "stdio", command: string, args: Array<string>, env: { [key in string]: string | null }, cwd: string | null, } | { "type": "http", url: string, headers: { [key in string]: string | null }, };

export type Medium = "image" | "video";

export type MemoryCard = { file: string, revision: string, body: string, tags: Array<string>, aliases: Array<string>, sourceFiles: Array<string>, missingFiles: Array<string>, staleReason: string | null, source: string | null, confidence: string | null, recordedBy: string | null, conversationId: string | null, links: Array<MemoryLink>, id: string, kind: string, title: string, status: string, summary: string, updated: string, isStale: boolean, isCandidate: boolean, 
/** Why it matched. */
reason: string | null, };

export type MemoryCardRef = { id: string, projectId: Id, };

export type MemoryCardsRef = { ids: Array<string>, projectId: Id, };

export type MemoryDraft = { target: MemoryDraftTarget, title: string, body: string, status: string, tags: Array<string>, aliases: Array<string>, sourceFiles: Array<string>, links: Array<MemoryDraftLink>, };

export type MemoryDraftLink = { relation: string, id: string, };

export type MemoryDraftTarget = { "type": "new", seed: string, kind: string, } | { "type": "existing", id: string, revision: string, };

export type MemoryEdge = { from: string, to: string, relation: string, };

export type MemoryGraph = { cards: Array<MemoryHit>, edges: Array<MemoryEdge>, total: number, };

export type MemoryGraphQuery = { around: string | null, projectId: Id, };

export type MemoryHit = { id: string, kind: string, title: string, status: string, summary: string, updated: string, isStale: boolean, isCandidate: boolean, 
/** Why it matched. */
reason: string | null, };

export type MemoryImpact = { card: MemoryHit, distance: number, 
/** The card that it points at. */
via: string, relation: string, };

export type MemoryImport = { nodes: number, edges: number, notes: Array<string>, };

export type MemoryKindCount = { kind: string, count: number, };

export type MemoryLink = { relation: string, isIncoming: boolean, isEditable: boolean, id: string, 
/** `null` when there is no such card. */
title: string | null, kind: string | null, };

export type MemoryList = { total: number, cards: Array<MemoryHit>, kinds: Array<MemoryKindCount>, };

export type MemoryPreview = { text: string, tokens: number, };

export type MemoryProblem = { isError: boolean, code: string, message: string, fix: string, file: string | null, line: number | null, cardId: string | null, };

export type MemoryQuery = { query: string, shelf: MemoryShelf, kind: string | null, limit: number, projectId: Id, };

export type MemoryRef = { projectId: Id, };

export type MemorySave = { draft: MemoryDraft, projectId: Id, };

export type MemoryScan = { phase: MemoryScanPhase, model: string, 
/** What it is reading. */
step: string, steps: number, proposed: number, tokens: number, conclusion: string, error: HostError | null, };

export type MemoryScanOrder = { accountId: Id, modelId: string, projectId: Id, };

export type MemoryScanPhase = "running" | "done" | "cancelled" | "failed";

export type MemoryShelf = "all" | "candidates" | "stale" | "retired";

export type MemoryState = { enabled: boolean, exists: boolean, 
/** A Lore database that has not been imported. */
hasLore: boolean, cards: number, candidates: number, stale: number, problems: number, 
/** Changes whenever what the other commands give may have. */
revision: string, explorationModel: string | null, scan: MemoryScan | null, failure: HostError | null, };

export type MemorySwitch = { enabled: boolean, projectId: Id, };

export type MenuChoice = { index: number | null, projectId: Id, };

export type Message = { 
/** Made by the sender. Sending the same id again adds nothing. */
id: Id, text: string, attachments: Array<Attachment>, };

export type Model = { settings: ModelSettings, vision: boolean, contextWindow: number, 
/** `["off"]` when thinking cannot be adjusted, and `["off", "medium"]` for a plain switch. */
thinkingLevels: Array<ThinkingLevel>, defaultThinkingLevel: ThinkingLevel, webSearch: boolean, 
/** Whether its provider has a search to switch on. */
canSearch: boolean, };

export type ModelAccount = { id: Id, name: string, provider: Provider, baseUrl: string, key: KeyState, models: Array<Model>, };

/** In the gateway's spelling, which is OpenAI's. */
export type ModelCapabilities = { images: boolean, thinking_levels: Array<ThinkingLevel>, web_search: boolean, context_window: number, };

export type ModelChange = { model: ModelChoice, projectId: Id, conversationId: Id, };

/** An exact choice. If any part of it is gone, nothing is used in its place. Stored in project files. */
export type ModelChoice = { accountId: Id, modelId: string, thinkingLevel: ThinkingLevel, };

export type ModelList = { 
/** The address that worked. */
baseUrl: string, 
/** The full URL that was called. */
url: string, models: Array<string>, };

/** What the user says about a model. A `null` field is worked out from the id. */
export type ModelSettings = { id: string, vision: boolean | null, contextWindow: number | null, webSearch?: boolean | null, };

export type ModelTest = { ability: Ability, model: string, };

export type Module = "code" | "canvas" | "robot" | "learning";

/** Which modules a user may open. One that a server does not mention is open. */
export type Modules = { code: boolean, canvas: boolean, robot: boolean, learning: boolean, };

export type MouseInput = { action: InputAction, x: number, y: number, 
/** As in the DOM, like `buttons`. */
button: number, buttons: number, clicks: number, modifiers: number, };

export type MuseumPage = { items: Array<ExhibitCard>, next: string | null, total: number, scenes: Array<Facet>, styles: Array<Facet>, subjects: Array<Facet>, };

/** Each part is empty for all. */
export type MuseumQuery = { 
/** Every word must occur, in any case or width. */
query: string, scene: string, style: string, subject: string, 
/** From the page before. */
cursor: string, };

export type NetworkAnswer = { ms: number, status: number, };

export type NetworkEntry = { id: string, method: string, url: string, 
/** In Chinese. */
kind: string, status: number | null, failure: string | null, bytes: number | null, milliseconds: number | null, };

export type NetworkTest = { address: string, };

export type NewBackup = { path: string, passphrase: Secret, 
/** Whether project folders go in. */
projects: boolean, };

export type NewConversation = { agentId: Id, projectId: Id, conversationId: Id, };

export type NewDownload = { downloadId: Id, lessonId: Id, 
/** Only in a browser, which has no dialog. */
path: string | null, };

/** `module` must be open to the user. */
export type NewRecording = { module: Module, recordingId: Id, };

export type NodeStatus = "active" | "done" | "failed" | "stopped";

export type ObservationRef = { conversationId: string, };

export type ObservedMessage = { fromUser: boolean, 
/** Natural language only. */
text: string, };

/** What the server can do for a user now. */
export type Offer = { abilities: Array<AbilityStatus>, models: Array<GatewayModel>, };

export type OfferedKey = { key: string, };

export type OpenFolders = { folders: Array<string>, projectId: Id, };

export type Outbox = { 
/** The newest 200, newest first. */
entries: Array<OutboxEntry>, 
/** Why sending waits. */
problem: HostError | null, retryAt: number | null, };

export type OutboxEntry = { conversationId: string, projectName: string, title: string, updatedAt: number, state: OutboxState, sentAt: number | null, refusal: string | null, };

export type OutboxState = "waiting" | "sent" | "refused";

export type OwnReview = { number: number, approve: boolean, reason: string, workId: string, };

export type PackageRegistry = { 
/** Empty for npm's own setting. */
url: string, };

export type PackagedSkill = { name: string, description: string, 
/** Of its `SKILL.md` in the package, with `/` between the parts. */
path: string, };

/** Part of a list. */
export type Page<T> = { items: Array<T>, 
/** The `cursor` that gives the next part, if there is one. */
next: string | null, };

export type PageDialog = { kind: PageDialogKind, message: string, initial: string, };

export type PageDialogKind = "alert" | "confirm" | "prompt" | "beforeunload";

export type PageElement = { rect: PageRect, label: string, selector: string, text: string, html: string, };

export type PageMenu = { rect: PageRect, options: Array<PageMenuOption>, 
/** -1 for none. */
selected: number, };

export type PageMenuOption = { label: string, group: string | null, disabled: boolean, };

export type PagePoint = { x: number, y: number, projectId: Id, };

export type PageRect = { x: number, y: number, width: number, height: number, };

export type PageRequest = { before: number, projectId: Id, conversationId: Id, };

export type PageSize = { width: number, height: number, };

export type PanelOpening = { scale: number, projectId: Id, };

export type PanelSize = { width: number, height: number, projectId: Id, };

export type Password = { password: string, };

export type PasswordChange = { current: string, password: string, };

export type PastedMcpServers = { servers: Array<McpDraft>, 
/** One bad entry costs only itself. */
problems: Array<string>, };

export type PastedText = { text: string, };

export type Patch = { "op": "put", node: TimelineNode, } | { "op": "append", id?: string, text: string, } | { "op": "finish", id: string, status: NodeStatus, at: number, } | { "op": "remove", id: string, } | { "op": "state", state: ConversationState, };

export type Performance = { leases: Array<HeldLeases>, processes: Array<RunningProcess>, rendering: Rendering, lag: Lag, stalls: Stalls, };

export type Period = "day" | "week" | "month" | "total";

export type PermissionChange = { mode: PermissionMode, projectId: Id, };

/** Kept outside the project, so that a folder from someone else cannot choose it. */
export type PermissionMode = "plan" | "ask" | "edit" | "full";

export type PersonUsage = { userId: string, name: string, points: number, calls: number, };

export type Persona = { name: string, summary: string, persona: string, language: RobotLanguage, };

/** A model in a slot. A `null` field is worked out from the model and the slot. */
export type PickedModel = { vendorId: string, model: string, 
/** Points for the slot's unit. */
price: number | null, 
/** Chat: points for 1,000 tokens of input. */
inputPrice: number | null, images: boolean | null, contextWindow: number | null, webSearch: boolean | null, 
/** Speech. */
voice: string | null, };

export type Plugin = { id: string, name: string, summary: string, skills: Array<PackagedSkill>, } & ({ "source": "official", 
/** Their labels. */
tools: Array<string>, hasData: boolean, inLibrary: boolean, latest: PluginVersion | null, installed: PluginVersion | null, 
/** What a rollback gives. */
previous: PluginVersion | null, enabled: boolean, agentIds: Array<Id>, missing: PluginAct | null, } | { "source": "local", version: string | null, origin: string, digest: string, installedAt: number, extensions: Array<string>, enabled: boolean, setAside: HostError | null, } | { "source": "retained", enabled: boolean, agentIds: Array<Id>, });

export type PluginAct = "library" | "delivery" | "project" | "assignment";

export type PluginAssignment = { projectId: Id, agentId: Id, assigned: boolean, 
/** With its source, as on the board. */
pluginId: string, };

export type PluginBoard = { plugins: Array<Plugin>, 
/** The server has not answered yet, and what it said last time is shown. */
loading: boolean, problems: Array<SourceProblem>, changedKey: ChangedKey | null, };

export type PluginRef = { 
/** With its source, as on the board. */
pluginId: string, };

export type PluginSource = "catalog" | "library" | "store" | "device" | "project";

export type PluginVersion = { version: string, sha256: string, bytes: number, withdrawn: boolean, };

export type PreflightDevice = "desktop" | "phone";

export type PreflightFinding = { kind: PreflightFindingKind, text: string, };

export type PreflightFindingKind = "load" | "error" | "resource" | "blank";

export type PreflightShot = { device: PreflightDevice, projectId: Id, };

export type PreflightView = { device: PreflightDevice, hasScreenshot: boolean, findings: Array<PreflightFinding>, };

/** Where the user is. */
export type Presence = { module: Module | null, visible: boolean, };

export type Preset = { provider: Provider, name: string, 
/** Empty when the user must supply it. */
baseUrl: string, needsKey: boolean, 
/** The page where a key is made. */
keyUrl: string | null, suggestedModels: Array<string>, };

export type PreviewMode = "auto" | "approve" | "static";

export type PreviewPlan = { script: string | null, needsInstall: boolean, approved: boolean, };

export type PreviewRequest = { path: string | null, mode: PreviewMode, projectId: Id, };

/** The project's dev script. */
export type PreviewState = { "phase": "off" } | { "phase": "installing", output: string, } | { "phase": "starting", output: string, } | { "phase": "running", url: string, } | { "phase": "failed", error: HostError, };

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

export type ProfileDetails = { name: string, age: number | null, gender: Gender | null, };

export type Project = { id: Id, name: string, path: string, kind: ProjectKind, permission: PermissionMode, allowedCommands: Array<string>, allowedTools: Array<string>, agents: Array<Agent>, 
/** Newest first. */
conversations: Array<ConversationSummary>, 
/** What could not be read, and was left untouched. */
problems: Array<HostError>, };

export type ProjectFile = { path: string, projectId: Id, };

export type ProjectKind = "game" | "app" | "custom";

export type ProjectRef = { projectId: Id, };

export type ProjectSummary = { id: Id, name: string, path: string, missing: boolean, };

export type ProjectSwitch = { projectId: Id, enabled: boolean, 
/** With its source, as on the board. */
pluginId: string, };

export type Provider = "deepseek" | "dashscope" | "zhipu" | "kimi" | "ark" | "siliconflow" | "openrouter" | "openai" | "anthropic" | "ollama" | "lmstudio" | "school" | "custom";

export type Proxy = { hasPassword: boolean, mode: ProxyMode, url: string, username: string, 
/** The hosts that are reached directly. */
bypass: string, };

export type ProxyChange = { 
/** `null` keeps the saved one. */
password: Secret | null, mode: ProxyMode, url: string, username: string, 
/** The hosts that are reached directly. */
bypass: string, };

export type ProxyMode = "system" | "manual" | "none";

export type Publishing = { isVite: boolean, buildApproved: boolean, audience: Audience, canShare: boolean, job: ReleaseJob | null, loading: boolean, problem: HostError | null, work: Work | null, };

export type QueuedMessage = { delivery: Delivery, 
/** After an abort, a failure or a restart, it waits until it is sent again. */
held: boolean, 
/** Made by the sender. Sending the same id again adds nothing. */
id: Id, text: string, attachments: Array<Attachment>, };

export type QuitRequest = { 
/** What quitting would cut short. */
work: Array<string>, };

export type Quote = { id: string, formVersion: number, medium: Medium, 
/** Such as `16:9`. */
aspect: string, count: number, 
/** Such as `PNG`. */
format: string, durationSeconds: number | null, warnings: Array<string>, 
/** If all of it arrives. */
points: number, expiresAt: number, };

export type QuoteRef = { quoteId: Id, workspaceId: Id, };

export type QuoteWish = { operationId: Id, workspaceId: Id, };

export type RecordingRef = { recordingId: Id, };

/** A code that sets an administrator's password, once. It is never shown again. */
export type Recovery = { username: string, recoveryCode: string, };

export type RecoveryAttempt = { code: Secret, password: Secret, };

export type Redirection = { 
/** Empty for the vendor's. */
otaUrl: string, };

export type ReleaseContents = { files: Array<string>, skills: Array<SkillText>, };

export type ReleaseGoal = "submit" | "export";

export type ReleaseJob = { id: Id, goal: ReleaseGoal, status: ReleaseJobStatus, stage: ReleaseStage, 
/** The end of what npm and Vite have written. */
log: string, error: HostError | null, 
/** For the composer, when an agent could mend it. */
repair: string | null, 
/** What was left out or skipped. */
notes: Array<string>, preflight: Array<PreflightView>, 
/** The one that it submitted. */
version: number | null, };

export type ReleaseJobStatus = "running" | "waiting" | "done" | "failed" | "cancelled";

export type ReleaseOf = { projectId: Id, };

export type ReleaseRequest = { details: WorkDetails | null, projectId: Id, };

export type ReleaseStage = "snapshot" | "install" | "build" | "pack" | "preflight" | "upload";

export type Relocation = { path: string, projectId: Id, };

/** What "always allow" would hold for. */
export type Remembered = "command" | "tool" | "site";

export type Remembering = "available" | "unpackaged" | "noKeyring";

export type Renaming = { title: string, projectId: Id, conversationId: Id, };

export type Rendering = { mode: RenderingMode, 
/** Why it is in safe mode now. */
reason: SafeModeReason | null, 
/** Set while the next start is to be in safe mode. */
saved: SafeMode | null, };

export type RenderingMode = "hardware" | "software" | "browser";

/** Something that the run waits for the user to answer. */
export type Request = { id: Id, } & ({ "kind": "approval", title: string, subject: string, preview: string, reason: string | null, canRemember: boolean, remembers: Remembered, } | { "kind": "select", title: string, options: Array<string>, } | { "kind": "confirm", title: string, } | { "kind": "input", title: string, initial: string, } | { "kind": "editor", title: string, initial: string, } | { "kind": "confirmation" } & Confirmation);

export type Restore = { path: string, 
/** `null` restores without the keys. */
passphrase: Secret | null, };

export type Revocation = { command: string, projectId: Id, };

export type RobotAddress = { otaUrl: string | null, isEmbedded: boolean, 
/** Always, for a school's server. */
isListening: boolean, 
/** Whether this user may switch the embedded server's listener. */
canListen: boolean, 
/** On this computer's other networks. */
otherUrls: Array<string>, 
/** What robots were told, when that is no longer this computer's. */
changedFrom: string | null, problem: HostError | null, warning: string | null, };

export type RobotAgent = { id: string, settings: RobotSettings, memory: string, memoryRevision: number, };

export type RobotAgentChange = { settings: RobotSettings, agentId: Id, };

export type RobotAgentRef = { agentId: Id, };

export type RobotBinding = { agentId: Id, code: string, deviceId: Id, };

export type RobotDay = { 
/** Empty for trial chats. */
deviceId: string, deviceName: string, 
/** Such as `2026-12-25`, in the server's time zone. */
day: string, turns: number, };

export type RobotDayRef = { deviceId: string, day: string, agentId: Id, };

export type RobotDevice = { id: string, 
/** Which of the caller's agents it is listed under. */
agentId: string, alias: string, mac: string, board: string, firmware: string, lastSeenAt: number, 
/** Only during a conversation: an idle robot holds no connection. */
isConnected: boolean, 
/** From 0 to 100. `null` if it has none, or has not said. */
volume: number | null, brightness: number | null, 
/** Whether one of those still has to reach it. */
isPending: boolean, lentTo: Loan | null, 
/** The owner's name, when it is not the caller. */
lentBy: string | null, };

export type RobotDeviceChange = { change: DeviceChange, deviceId: Id, };

export type RobotDeviceRef = { deviceId: Id, };

export type RobotLanguage = "zh" | "en" | "ja" | "ko" | "auto";

export type RobotMemoryChange = { text: string, revision: number, agentId: Id, };

export type RobotOptions = { 
/** Those that the speech model is known to have. It may have others. */
voices: Array<RobotVoice>, defaultVoice: string, personas: Array<Persona>, };

export type RobotOverview = { agents: Array<RobotAgent>, devices: Array<RobotDevice>, };

export type RobotSettings = { name: string, persona: string, 
/** `null` for the chat slot's first. */
model: string | null, 
/** `null` for the speech slot's own. */
voice: string | null, 
/** In percent. */
speed: number, language: RobotLanguage, 
/** The silence that ends what someone says. */
pauseMs: number, remembers: boolean, };

export type RobotTurn = { id: string, at: number, heard: string, 
/** The sentences that were begun. */
reply: string, emotion: string | null, 
/** What each did, in Chinese. */
tools: Array<string>, interrupted: boolean, problem: Problem | null, timings: TurnTimings, };

export type RobotTurnsRef = { deviceId: string, day: string, turnId: Id | null, agentId: Id, };

export type RobotVoice = { id: string, name: string, };

export type RunPhase = "idle" | "starting" | "running" | "stopping";

export type RunningProcess = { pid: number, 
/** Its role, or else its program. Never its arguments, which may hold secrets. */
name: string, 
/** Resident bytes. */
memory: number, };

export type SafeMode = { reason: SafeModeReason, at: number, };

export type SafeModeReason = "flag" | "failedStarts" | "setting";

export type SavedProject = { id: string, userId: string, 
/** Its owner's name. */
userName: string, 
/** One user has one project of a name. */
name: string, 
/** Of the ZIP. A save names the one that it replaces. */
sha256: string, bytes: number, 
/** Seconds since the Unix epoch. */
savedAt: number, };

export type SavedRef = { savedId: Id, };

export type SchoolLocker = { used: number, quota: number, projects: Array<SchoolProject>, };

export type SchoolProject = { saved: SavedProject, 
/** The local project that is tied to it. */
projectId: Id | null, state: SchoolState, };

export type SchoolSave = { projectId: Id, ifNewer: IfNewer, };

export type SchoolState = "same" | "changedHere" | "bothChanged" | "newerAtSchool" | "absent";

export type SearchHit = { projectId: Id, projectName: string, conversationId: Id, title: string, archived: boolean, at: number, 
/** The user node that begins the turn. `null` when it is the title that matches. */
turnId: string | null, before: string, matched: string, after: string, };

export type SearchQuery = { query: string, };

/** Text that is neither printed nor serialised: sending it anywhere takes a call to `expose`. */
export type Secret = string;

export type Sending = { message: Message, delivery: Delivery, projectId: Id, conversationId: Id, };

export type ServerChoice = { address: string | null, };

export type ServerStatus = { 
/** `null` for the embedded server. */
address: string | null, insecure: boolean, 
/** Schools' addresses that were used before. */
recent: Array<string>, 
/** Why the chosen server cannot be reached. */
problem: HostError | null, needsFirstAccount: boolean, sms: boolean, remembering: Remembering, rememberedUsername: string | null, };

export type ServerView = { id: Id, 
/** `null` for the embedded server. */
address: string | null, 
/** Plain HTTP beyond this computer. */
insecure: boolean, };

export type Services = { vendors: Array<Vendor>, 
/** One for each ability. */
slots: Array<Slot>, presets: Array<VendorPreset>, };

export type Session = { "state": "starting" } | { "state": "signedOut", 
/** Why the last session ended by itself. */
notice: string | null, } | { "state": "signedIn", user: User, server: ServerView, 
/** Why the server is out of reach. */
offline: HostError | null, };

export type Skill = { 
/** Its folder's name. */
id: string, name: string, description: string, 
/** Whether a new agent starts with it. */
byDefault: boolean, };

export type SkillContents = { files: Array<string>, 
/** `SKILL.md`, as it is. */
text: string, };

export type SkillRef = { skillId: string, };

export type SkillText = { name: string, text: string, };

export type Slot = { status: AbilityStatus, 
/** Users choose among the chat models. Of another slot's, the first is used. */
models: Array<SlotModel>, 
/** What a price is for, in Chinese. */
unit: string, defaultPrice: number, defaultInputPrice: number | null, };

export type SlotChange = { ability: Ability, models: Array<PickedModel>, };

export type SlotModel = { picked: PickedModel, 
/** When a call last changed what is known of it, in seconds. `null` if it has never been called. */
checkedAt: number | null, 
/** Why it did not work then. */
problem: string | null, 
/** For chat. */
capabilities: ModelCapabilities | null, };

export type SoundRef = { soundId: Id, };

export type SourceChange = "added" | "modified" | "removed";

export type SourceEntry = { path: string, bytes: number, change: SourceChange | null, };

/** One file, in the version that it is compared with and in this one. */
export type SourceFile = { before: string | null, after: string | null, 
/** If not, it is binary or too long to show. */
isText: boolean, };

export type SourceProblem = { source: PluginSource, error: HostError, };

export type Stall = { ms: number, };

export type Stalls = { count: number, totalMs: number, worstMs: number, };

export type StorageFolder = { "folder": "data" } | { "folder": "logs" };

/** Sizes in bytes. */
export type StorageUsage = { folder: string, accounts: number, server: number, logs: number, cache: number, 
/** What restores have set aside. */
replaced: number, 
/** Whether a restore waits for the next start. */
restoreWaiting: boolean, };

export type Subtask = { title: string, task: string, access: SubtaskAccess, writePaths: Array<string>, status: SubtaskStatus, 
/** Its latest tool calls. */
steps: Array<SubtaskStep>, 
/** Its conclusion, or why it failed. */
result: string, };

export type SubtaskAccess = "read" | "bounded" | "full";

export type SubtaskMode = "single" | "parallel" | "chain";

export type SubtaskStatus = "queued" | "running" | "done" | "failed" | "stopped" | "skipped";

export type SubtaskStep = { label: string, subject: string, status: NodeStatus, };

export type Subtasks = { mode: SubtaskMode, tasks: Array<Subtask>, };

export type Switch = { on: boolean, };

export type SyncedMessages = { sent: Array<ObservedMessage> | null, waiting: Array<ObservedMessage> | null, };

export type ThinkingLevel = "off" | "low" | "medium" | "high" | "max";

export type TimelineNode = { 
/** For a user node, its message's id. */
id: string, 
/** When its status last changed, in milliseconds. */
at: number, status: NodeStatus, 
/** A tool's input while it is `preparing`, then its output. An error's message. A compaction's summary. */
text: string, } & ({ "kind": "user", attachments: Array<Attachment>, } | { "kind": "text" } | { "kind": "thinking" } | { "kind": "tool", tool: ToolView, } | { "kind": "retry" } | { "kind": "compaction" } | { "kind": "notice" } | { "kind": "error", code: ErrorCode, detail: string | null, });

/** Tokens as the provider reported them. Stored in `conversations.json`. */
export type TokenUsage = { inputTokens: number, outputTokens: number, 
/** The size of the last request with its answer. `null` before one, and after a compaction. */
contextTokens: number | null, };

export type ToolPhase = "preparing" | "waiting" | "running" | "finished" | "refused";

export type ToolRevocation = { tool: string, projectId: Id, };

export type ToolView = { name: string, 
/** What it does, in Chinese. */
label: string, 
/** A path or a command. */
subject: string, 
/** The content to write, or an edit as `-` and `+` lines. */
input: string, phase: ToolPhase, 
/** Pictures that it gave the model. */
attachments: Array<Attachment>, sources: Array<WebSource>, subtasks: Subtasks | null, };

export type TrialEvent = { "type": "listening", level: number, seconds: number, } | { "type": "heard", text: string, } | { "type": "emotion", emotion: string, } | { "type": "sentence", text: string, soundId: Id | null, } | { "type": "done", turn: RobotTurn, };

/** With no `text`, it is recorded. */
export type TrialTurn = { turnId: Id, text: string | null, agentId: Id, };

export type TrialTurnRef = { turnId: Id, };

export type TurnChanges = { turnId: Id, title: string, at: number, 
/** Whether there may be more than these, because the project or the change was too large. */
incomplete: boolean, files: Array<FileChange>, };

/** In milliseconds. `null` for a step that was not reached. */
export type TurnTimings = { recognitionMs: number | null, 
/** To its first sentence, with any tool calls before that. */
modelMs: number | null, 
/** Of that sentence. */
speechMs: number | null, 
/** From the decision that the user had finished. */
firstAudioMs: number | null, };

export type TypedAddress = { address: string, projectId: Id, };

export type UnsavedProject = { projectId: Id, name: string, };

export type UpdateOffer = { version: string, notes: string, bytes: number, };

export type UpdatePhase = { "type": "unavailable" } | { "type": "idle" } | { "type": "checking" } | { "type": "upToDate" } | { "type": "available" } | { "type": "downloading", done: number, total: number, } | { "type": "ready" } | { "type": "waiting", work: Array<string>, } | { "type": "due" } | { "type": "installing" } | { "type": "failed" };

export type UpdateView = { status: string, phase: UpdatePhase, offer: UpdateOffer | null, };

export type Usage = { 
/** Every day that was asked for, oldest first. */
dates: Array<string>, 
/** Only those with any use. */
days: Array<DayUsage>, 
/** The 100 who used most. */
people: Array<PersonUsage>, };

export type UsageSpan = { days: number, };

export type User = { id: string, username: string, tenantId: string, departmentId: string | null, permissions: Array<string>, modules: Modules, };

export type Vendor = { id: string, provider: Provider, name: string, baseUrl: string, key: KeyState, };

export type VendorChange = { id: Id, draft: VendorDraft, };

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

export type VendorRef = { id: Id, };

export type VersionReview = { 
/** Where this version runs, for an hour. */
previewUrl: string | null, 
/** The last approved version before it. */
comparedWith: number | null, files: Array<SourceEntry>, 
/** All that its link would serve. The author built them, so they need not come from that source. */
buildFiles: Array<string>, };

export type VersionStatus = "pending" | "approved" | "rejected" | "superseded";

export type VisitEvent = { "type": "joining" } | { "type": "waiting", error: HostError | null, } | { "type": "connected", canRedirect: boolean, otaUrl: string, } | { "type": "returning" } | { "type": "ended", error: HostError | null, };

export type VoiceEvent = { "type": "listening", level: number, seconds: number, } | { "type": "transcribing" } | { "type": "done", text: string, };

export type VoicePreview = { voice: string | null, speed: number, language: RobotLanguage, };

/** A page that a web search drew on. */
export type WebSource = { title: string, url: string, };

export type WindowChoice = { windowed: boolean, projectId: Id, };

export type Withdrawal = { messageId: Id, projectId: Id, conversationId: Id, };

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

/** What everyone with the link may see. */
export type WorkDetails = { title: string, summary: string, };

export type WorkKind = "game" | "app";

export type WorkRef = { workId: string, };

export type WorkSharing = { on: boolean, };

export type WorkSourceRef = { number: number, path: string, workId: string, };

export type WorkVersion = { number: number, status: VersionStatus, 
/** The reviewer's words. */
reason: string, reviewedBy: string, submittedAt: number, reviewedAt: number | null, 
/** Of both archives. */
bytes: number, sourceSha256: string, buildSha256: string, };

export type WorkVersionRef = { number: number, workId: string, };

/** The lists are oldest first. */
export type Workspace = { 
/** Events after this one are not in here yet. */
cursor: number, form: DesignForm, runs: Array<DesignRun>, tasks: Array<GenerationTask>, assets: Array<Asset>, id: string, name: string, updatedAt: number, };

export type WorkspaceDraft = { text: string, workspaceId: Id, };

export type WorkspaceNaming = { name: string, workspaceId: Id, };

export type WorkspaceRef = { workspaceId: Id, };

export type WorkspaceSummary = { id: string, name: string, updatedAt: number, };

export type ZipImport = { source: ZipSource, 
/** Made by the interface, so that repeating the call creates one project. */
projectId: Id, name: string, 
/** `null` for the default folder. */
parent: string | null, };

export type ZipRef = { source: ZipSource, };

export type ZipSource = { "type": "path", path: string, } | { "type": "download", downloadId: Id, };

export type ZipSummary = { 
/** For the project. */
name: string, files: number, bytes: number, notes: Array<string>, };

export type Commands = {
  "app.info": { params: null; result: AppInfo };
  "app.setPresence": { params: Presence; result: null };
  "app.openUrl": { params: Link; result: null };
  "app.openLicenses": { params: null; result: null };
  "app.pickFolder": { params: null; result: string | null };
  "app.pickSavePath": { params: FileName; result: string | null };
  "app.pickBackup": { params: null; result: string | null };
  "app.pickZip": { params: null; result: string | null };
  "app.vault": { params: null; result: KeyStorage };
  "app.useKeyFile": { params: null; result: KeyStorage };
  "app.ready": { params: null; result: null };
  "app.work": { params: null; result: Array<string> };
  "app.requestQuit": { params: null; result: null };
  "app.holdQuit": { params: null; result: null };
  "app.quit": { params: null; result: null };
  "app.hide": { params: null; result: null };
  "app.restart": { params: null; result: null };
  "app.rendering": { params: null; result: Rendering };
  "app.setSafeMode": { params: Switch; result: Rendering };
  "app.reportStall": { params: Stall; result: null };
  "network.proxy": { params: null; result: Proxy };
  "network.registry": { params: null; result: PackageRegistry };
  "network.setRegistry": { params: PackageRegistry; result: PackageRegistry };
  "network.setProxy": { params: ProxyChange; result: Proxy };
  "network.test": { params: NetworkTest; result: NetworkAnswer };
  "storage.usage": { params: null; result: StorageUsage };
  "storage.clearCache": { params: null; result: null };
  "storage.reveal": { params: StorageFolder; result: null };
  "backup.inspect": { params: BackupFile; result: BackupSummary };
  "updates.check": { params: null; result: null };
  "updates.download": { params: null; result: null };
  "updates.install": { params: null; result: null };
  "updates.cancel": { params: null; result: null };
  "account.server": { params: null; result: ServerStatus };
  "account.chooseServer": { params: ServerChoice; result: ServerStatus };
  "account.createFirst": { params: Credentials; result: Recovery };
  "account.login": { params: Credentials; result: null };
  "account.sendCode": { params: CodeRequest; result: CodeSent };
  "account.loginByCode": { params: CodeLogin; result: null };
  "account.changePassword": { params: PasswordChange; result: null };
  "account.recover": { params: RecoveryAttempt; result: Recovery };
  "account.newRecoveryCode": { params: Password; result: Recovery };
  "account.touch": { params: null; result: null };
  "account.check": { params: null; result: null };
  "account.logout": { params: null; result: null };
  "profile.save": { params: ProfileDetails; result: null };
  "profile.removeAvatar": { params: null; result: null };
  "sync.read": { params: ObservationRef; result: SyncedMessages };
  "sync.retry": { params: null; result: null };
  "services.overview": { params: null; result: Services };
  "services.saveVendor": { params: VendorChange; result: Services };
  "services.removeVendor": { params: VendorRef; result: Services };
  "services.vendorModels": { params: VendorRef; result: Array<string> };
  "services.setSlot": { params: SlotChange; result: Services };
  "services.test": { params: ModelTest; result: null };
  "services.balance": { params: null; result: Balance };
  "services.usage": { params: UsageSpan; result: Usage };
  "services.openConsole": { params: null; result: null };
  "voice.finish": { params: RecordingRef; result: null };
  "models.presets": { params: null; result: Array<Preset> };
  "models.save": { params: AccountDraft; result: ModelAccount };
  "models.remove": { params: AccountRef; result: null };
  "models.list": { params: Connection; result: ModelList };
  "models.test": { params: ConnectionTest; result: ConnectionReport };
  "projects.inspectZip": { params: ZipRef; result: ZipSummary };
  "projects.defaultFolder": { params: null; result: string };
  "projects.create": { params: Creation; result: ProjectSummary };
  "projects.open": { params: FolderPath; result: ProjectSummary };
  "projects.relocate": { params: Relocation; result: ProjectSummary };
  "projects.forget": { params: ProjectRef; result: null };
  "projects.setKind": { params: KindChange; result: null };
  "projects.setPermission": { params: PermissionChange; result: null };
  "projects.revokeCommand": { params: Revocation; result: null };
  "projects.revokeTool": { params: ToolRevocation; result: null };
  "projects.saveAgents": { params: AgentChanges; result: null };
  "projects.setDamagedFilesAside": { params: ProjectRef; result: null };
  "skills.list": { params: null; result: Array<Skill> };
  "skills.read": { params: SkillRef; result: SkillContents };
  "conversations.create": { params: NewConversation; result: ConversationSummary };
  "conversations.rename": { params: Renaming; result: null };
  "conversations.setArchived": { params: Archiving; result: null };
  "conversations.setUnread": { params: Marking; result: null };
  "conversations.setViewing": { params: ConversationRef | null; result: null };
  "conversations.delete": { params: ConversationRef; result: null };
  "conversations.fork": { params: Forking; result: Message };
  "conversations.search": { params: SearchQuery; result: Array<SearchHit> };
  "conversations.prepare": { params: ConversationRef; result: null };
  "conversations.setModel": { params: ModelChange; result: null };
  "conversations.send": { params: Sending; result: null };
  "conversations.withdraw": { params: Withdrawal; result: null };
  "conversations.abort": { params: ConversationRef; result: null };
  "conversations.answer": { params: Answering; result: null };
  "conversations.earlier": { params: PageRequest; result: HistoryPage };
  "conversations.draft": { params: ConversationRef; result: string };
  "conversations.saveDraft": { params: DraftChange; result: null };
  "files.search": { params: FileQuery; result: Array<string> };
  "files.preview": { params: ProjectFile; result: FilePreview };
  "files.openPage": { params: ProjectFile; result: null };
  "files.reveal": { params: ProjectFile; result: null };
  "deliverables.list": { params: ProjectRef; result: Deliverables };
  "deliverables.outline": { params: ProjectFile; result: Array<Array<string>> };
  "attachments.addToProject": { params: AttachmentImport; result: string };
  "changes.turns": { params: ConversationRef; result: Array<TurnChanges> };
  "changes.diff": { params: ChangedFile; result: FileDiff };
  "school.locker": { params: null; result: SchoolLocker };
  "school.delete": { params: SavedRef; result: null };
  "school.unsaved": { params: null; result: Array<UnsavedProject> };
  "browser.resize": { params: PanelSize; result: null };
  "browser.navigate": { params: TypedAddress; result: null };
  "browser.back": { params: BrowserRef; result: null };
  "browser.forward": { params: BrowserRef; result: null };
  "browser.reload": { params: BrowserRef; result: null };
  "browser.stop": { params: BrowserRef; result: null };
  "browser.setDevice": { params: DeviceChoice; result: null };
  "browser.setWindowed": { params: WindowChoice; result: null };
  "browser.clearData": { params: BrowserRef; result: null };
  "browser.input": { params: InputBatch; result: null };
  "browser.selection": { params: BrowserRef; result: string };
  "browser.answerDialog": { params: DialogAnswer; result: null };
  "browser.choose": { params: MenuChoice; result: null };
  "browser.inspect": { params: PagePoint; result: PageElement | null };
  "browser.clearConsole": { params: BrowserRef; result: null };
  "browser.clearNetwork": { params: BrowserRef; result: null };
  "preview.plan": { params: BrowserRef; result: PreviewPlan };
  "preview.open": { params: PreviewRequest; result: null };
  "preview.stop": { params: BrowserRef; result: null };
  "mcp.save": { params: McpDraft; result: null };
  "mcp.remove": { params: McpServerRef; result: null };
  "mcp.test": { params: McpServerRef; result: null };
  "mcp.stop": { params: McpServerRef; result: null };
  "mcp.parse": { params: PastedText; result: PastedMcpServers };
  "mcp.assignments": { params: McpProject; result: { [key in Id]: Array<Id> } };
  "mcp.assign": { params: McpAssignment; result: null };
  "memory.setEnabled": { params: MemorySwitch; result: null };
  "memory.importLore": { params: MemoryRef; result: MemoryImport };
  "memory.list": { params: MemoryQuery; result: MemoryList };
  "memory.card": { params: MemoryCardRef; result: MemoryCard };
  "memory.graph": { params: MemoryGraphQuery; result: MemoryGraph };
  "memory.impact": { params: MemoryCardRef; result: Array<MemoryImpact> };
  "memory.problems": { params: MemoryRef; result: Array<MemoryProblem> };
  "memory.preview": { params: MemoryRef; result: MemoryPreview };
  "memory.save": { params: MemorySave; result: string };
  "memory.confirm": { params: MemoryCardRef; result: null };
  "memory.accept": { params: MemoryCardsRef; result: null };
  "memory.delete": { params: MemoryCardsRef; result: null };
  "memory.rebuild": { params: MemoryRef; result: null };
  "memory.scan": { params: MemoryScanOrder; result: null };
  "memory.cancelScan": { params: MemoryRef; result: null };
  "plugins.refresh": { params: null; result: null };
  "plugins.trustKey": { params: OfferedKey; result: null };
  "plugins.setInLibrary": { params: LibraryChange; result: null };
  "plugins.deliver": { params: PluginRef; result: null };
  "plugins.rollBack": { params: PluginRef; result: null };
  "plugins.remove": { params: PluginRef; result: null };
  "plugins.enableInProject": { params: ProjectSwitch; result: null };
  "plugins.assign": { params: PluginAssignment; result: null };
  "plugins.enableOnDevice": { params: DeviceSwitch; result: null };
  "plugins.contents": { params: PluginRef; result: ReleaseContents };
  "data.usage": { params: CurrentProject; result: DataOverview };
  "data.documents": { params: DocumentsQuery; result: Page<DataDocument> };
  "data.clear": { params: DataClearing; result: null };
  "publish.refresh": { params: ReleaseOf; result: null };
  "publish.approveBuild": { params: ReleaseOf; result: null };
  "publish.export": { params: ReleaseOf; result: ReleaseJob };
  "publish.status": { params: ReleaseOf; result: ReleaseJob | null };
  "publish.cancel": { params: ReleaseOf; result: null };
  "publish.proceed": { params: ReleaseOf; result: null };
  "publish.dismiss": { params: ReleaseOf; result: null };
  "publish.works": { params: null; result: Array<Work> };
  "publish.setLive": { params: LiveSwitch; result: null };
  "publish.delete": { params: WorkRef; result: null };
  "publish.inspect": { params: WorkVersionRef; result: VersionReview };
  "publish.source": { params: WorkSourceRef; result: SourceFile };
  "publish.review": { params: OwnReview; result: null };
  "publish.share": { params: WorkSharing; result: null };
  "canvas.list": { params: null; result: Array<WorkspaceSummary> };
  "canvas.name": { params: WorkspaceNaming; result: WorkspaceSummary };
  "canvas.delete": { params: WorkspaceNaming; result: null };
  "canvas.edit": { params: FormEdits; result: DesignEditResult };
  "canvas.say": { params: DesignMessage; result: DesignRun };
  "canvas.stopRun": { params: DesignRunRef; result: null };
  "canvas.quote": { params: QuoteWish; result: FreshQuote };
  "canvas.confirm": { params: QuoteRef; result: GenerationTask };
  "canvas.cancelTask": { params: GenerationRef; result: null };
  "canvas.draft": { params: WorkspaceRef; result: string };
  "canvas.setDraft": { params: WorkspaceDraft; result: null };
  "museum.search": { params: MuseumQuery; result: MuseumPage };
  "museum.exhibit": { params: ExhibitRef; result: Exhibit };
  "robot.overview": { params: null; result: RobotOverview };
  "robot.options": { params: null; result: RobotOptions };
  "robot.saveAgent": { params: RobotAgentChange; result: RobotOverview };
  "robot.deleteAgent": { params: RobotAgentRef; result: RobotOverview };
  "robot.setMemory": { params: RobotMemoryChange; result: RobotOverview };
  "robot.bind": { params: RobotBinding; result: RobotOverview };
  "robot.changeDevice": { params: RobotDeviceChange; result: RobotOverview };
  "robot.unbind": { params: RobotDeviceRef; result: RobotOverview };
  "robot.borrowers": { params: BorrowerSearch; result: Array<Borrower> };
  "robot.days": { params: RobotAgentRef; result: Array<RobotDay> };
  "robot.turns": { params: RobotDayRef; result: Array<RobotTurn> };
  "robot.deleteTurns": { params: RobotTurnsRef; result: null };
  "robot.finishRecording": { params: TrialTurnRef; result: null };
  "robot.endTrial": { params: RobotAgentRef; result: null };
  "robot.address": { params: null; result: RobotAddress };
  "robot.setListening": { params: ListeningSwitch; result: RobotAddress };
  "robot.acceptAddress": { params: null; result: RobotAddress };
  "robot.scan": { params: null; result: Array<Hotspot> };
  "robot.redirect": { params: Redirection; result: null };
  "robot.openPage": { params: null; result: string };
  "robot.openWifiSettings": { params: null; result: null };
  "learning.search": { params: LessonQuery; result: LessonPage };
  "learning.read": { params: LessonRef; result: Lesson };
  "learning.download": { params: NewDownload; result: DownloadOutcome };
  "learning.cancel": { params: DownloadRef; result: null };
  "learning.dismiss": { params: DownloadRef; result: null };
  "learning.reveal": { params: DownloadRef; result: null };
};

export type Streams = {
  "app.quitRequests": { params: null; event: QuitRequest };
  "app.drops": { params: null; event: FileDrop };
  "app.links": { params: null; event: string };
  "app.performance": { params: null; event: Performance };
  "backup.create": { params: NewBackup; event: JobEvent };
  "backup.restore": { params: Restore; event: JobEvent };
  "updates.watch": { params: null; event: UpdateView };
  "account.session": { params: null; event: Session };
  "profile.watch": { params: null; event: Profile };
  "sync.watch": { params: null; event: Outbox };
  "services.offer": { params: null; event: Offer };
  "voice.record": { params: NewRecording; event: VoiceEvent };
  "models.accounts": { params: null; event: Array<ModelAccount> };
  "projects.importZip": { params: ZipImport; event: JobEvent };
  "projects.list": { params: null; event: Array<ProjectSummary> };
  "projects.watch": { params: ProjectRef; event: Project };
  "conversations.watch": { params: ConversationRef; event: ConversationEvent };
  "files.watch": { params: OpenFolders; event: Array<FolderListing> };
  "school.restore": { params: SavedRef; event: JobEvent };
  "school.save": { params: SchoolSave; event: JobEvent };
  "browser.watch": { params: PanelOpening; event: BrowserState };
  "browser.console": { params: BrowserRef; event: Array<ConsoleEntry> };
  "browser.network": { params: BrowserRef; event: Array<NetworkEntry> };
  "mcp.servers": { params: null; event: Array<McpServer> };
  "memory.watch": { params: MemoryRef; event: MemoryState };
  "plugins.board": { params: CurrentProject; event: PluginBoard };
  "publish.watch": { params: ReleaseOf; event: Publishing };
  "canvas.watch": { params: WorkspaceRef; event: CanvasEvent };
  "robot.trial": { params: TrialTurn; event: TrialEvent };
  "robot.visit": { params: HotspotChoice; event: VisitEvent };
  "learning.downloads": { params: null; event: Array<Download> };
};

export type Uploads = {
  "app.saveFile": { params: FileName; result: boolean };
  "profile.setAvatar": { params: null; result: null };
  "files.import": { params: FileImport; result: string };
  "attachments.upload": { params: AttachmentUpload; result: Attachment };
  "attachments.uploadAvatar": { params: ProjectRef; result: AttachmentId };
  "publish.start": { params: ReleaseRequest; result: ReleaseJob };
  "publish.submit": { params: ReleaseRequest; result: ReleaseJob };
  "canvas.upload": { params: AssetUpload; result: Asset };
};

export type Downloads = {
  "app.clipboardImage": { params: null };
  "app.droppedFile": { params: DroppedFileRef };
  "app.diagnostics": { params: null };
  "profile.avatar": { params: null };
  "conversations.export": { params: Exporting };
  "files.read": { params: ProjectFile };
  "attachments.read": { params: AttachmentRef };
  "changes.earlier": { params: ChangedFile };
  "browser.frame": { params: FrameRequest };
  "publish.screenshot": { params: PreflightShot };
  "publish.exported": { params: ReleaseOf };
  "publish.cover": { params: WorkRef };
  "canvas.asset": { params: AssetRef };
  "museum.picture": { params: ExhibitPicture };
  "robot.preview": { params: VoicePreview };
  "robot.sound": { params: SoundRef };
  "learning.picture": { params: LessonPictureRef };
};
