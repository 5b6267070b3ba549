// What a school of 1,000 people has stored after a term of 18 weekly lessons, as SQL for both databases.
// Rows go in by time, as they would have, so that one person's are scattered. Files are only listed.

const [DAY, WEEKS] = [86_400, 18];
export const CLASS_SIZE = 40;
/** An administrator, and a teacher for every five classes, are the first of their classes. */
const PEOPLE_PER_TEACHER = 5 * CLASS_SIZE;
export const NUMBERS = { admin: 0, teacher: 1, student: 2 };
export const isStudent = (person: number) =>
  person !== NUMBERS.admin && person % PEOPLE_PER_TEACHER !== NUMBERS.teacher;

const [CALLS_PER_LESSON, SAVED, WORKSPACES, PICTURES, TURNS, DOCUMENTS] = [6, 3, 2, 10, 20, 100];
const SCRAMBLE = { factor: 2_654_435_761, modulus: 2 ** 32, base: 1e10 };

/** As long as a real id, and as far from the order of its number. */
export function idOf(kind: string, number: number): string {
  const { factor, modulus, base } = SCRAMBLE;
  return `${kind.padEnd(21, "0")}${((number * factor) % modulus) + base}`;
}

/** `idOf`, in SQL. */
function id(kind: string, number: string): string {
  const { factor, modulus, base } = SCRAMBLE;
  return `'${kind.padEnd(21, "0")}' || ((${number}) * ${factor} % ${modulus} + ${base})`;
}

export const usernameOf = (person: number) => `s${1_000_000 + person}`;
export const startOf = (now: number) => now - WEEKS * 7 * DAY;
export const [PROJECT_KEY, COLLECTION, ROBOT_DAY] = ["snake-game", "scores", "2026-10-01"];

/** JSON as an SQL expression. In a string, `«x»` stands for SQL; `"«=x»"` leaves the quotes out. */
function json(value: unknown): string {
  const spliced = (_: string, sql: string) => `' || (${sql}) || '`;
  return `'${JSON.stringify(value)}'`.replace(/"«=(.*?)»"/g, spliced).replace(/«(.*?)»/g, spliced);
}

const HASH = "5f".repeat(32);
const QUESTION = "我想让小蛇吃到苹果以后变长，可是它撞到墙也没有停下来，应该怎么改？";
const ANSWER = "每走一步先看看蛇头有没有出界，出界就结束游戏；吃到苹果时不要去掉尾巴。".repeat(3);

/**
 * Adds the people numbered from `first` to before `end`, with all that they and their school have
 * stored. They get the password of the account that is there already.
 */
export function termOf(first: number, end: number, now: number): string[] {
  const [user, group] = [id("user", "n"), id("class", `n / ${CLASS_SIZE}`)];
  const people = `numbers WHERE n >= ${first} AND n < ${end}`;
  const oneIn = (count: number) => `${people} AND n % ${count} = 0`;
  /** `k` counts each one's rows, `serial` everyone's, and `at` spreads them over the term. */
  const each = (count: number, whose = people) =>
    `(SELECT n, k, n * ${count} + k AS serial,
        ${startOf(now)} + k * ${Math.floor(((WEEKS - 1) * 7 * DAY) / count)} + n / ${CLASS_SIZE} * 7919 % ${5 * DAY} + n % ${CLASS_SIZE} AS at
      FROM (SELECT n AS k FROM numbers WHERE n < ${count}) AS ks CROSS JOIN (SELECT n FROM ${whose}) AS ns) AS spread`;
  const insert = (table: string, rows: string, columns: Record<string, string | number>) =>
    `INSERT INTO ${table} (${Object.keys(columns)}) SELECT ${Object.values(columns)} FROM ${rows}`;
  const owned = { tenant_id: "'default'", user_id: user };
  const file = (folder: string, number: string) => `'${folder}/' || ${id("file", number)}`;
  const files = (folder: string, count: number) =>
    insert("files", each(count), {
      key: file(folder, "serial"),
      ...owned,
      bytes: 400_000,
      sha256: `'${HASH}'`,
    });
  const status = "CASE WHEN k = 1 AND n % 97 = 2 THEN 'pending' ELSE 'approved' END";
  const facets = {
    scene: "'场景' || (n % 7)",
    style: "'风格' || (n % 11)",
    subject: "'主题' || k",
  };

  return [
    `CREATE TABLE numbers (n BIGINT PRIMARY KEY)`,
    `INSERT INTO numbers WITH RECURSIVE up (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < ${end + DOCUMENTS + WEEKS * CALLS_PER_LESSON}) SELECT n FROM up`,
    insert("departments", oneIn(CLASS_SIZE), {
      id: group,
      tenant_id: "'default'",
      name: `(n / ${CLASS_SIZE} + 1) || '班'`,
      allowance_each: 5_000_000,
      allowance: 100_000_000,
    }),
    insert("users", people, {
      id: user,
      tenant_id: "'default'",
      username: "'s' || (1000000 + n)",
      username_key: "'s' || (1000000 + n)",
      listed_name: "'同学' || n",
      password_hash: "(SELECT password_hash FROM users LIMIT 1)",
      role: `CASE WHEN n = ${NUMBERS.admin} THEN 'admin' WHEN n % ${PEOPLE_PER_TEACHER} = ${NUMBERS.teacher} THEN 'teacher' ELSE 'student' END`,
      department_id: group,
      created_at: startOf(now),
    }),
    insert("teachings", oneIn(CLASS_SIZE), {
      ...owned,
      user_id: id("user", `n - n % ${PEOPLE_PER_TEACHER} + ${NUMBERS.teacher}`),
      department_id: group,
    }),
    insert("sessions", people, {
      id: id("session", "n"),
      ...owned,
      access_hash: id("access", "n"),
      access_expires_at: now,
      refresh_hash: `'${HASH}'`,
      expires_at: now + DAY,
      repeat_hash: "''",
    }),
    insert(
      "charges",
      `${each(WEEKS)} CROSS JOIN (SELECT n AS nth FROM numbers WHERE n < ${CALLS_PER_LESSON}) AS calls`,
      {
        // In order, or filling its index would take most of the run.
        id: `'charge' || (1000000000000 + ${first}) || (1000000000000 + (k * ${end} + n) * ${CALLS_PER_LESSON} + nth)`,
        ...owned,
        department_id: group,
        ability: "CASE WHEN nth = 0 THEN 'image' ELSE 'chat' END",
        model: "'qwen-plus'",
        state: "'settled'",
        reserved: 20_000,
        amount: "1500 + serial % 900",
        day: `at / ${DAY}`,
        created_at: "at + nth * 60",
        expires_at: "at + nth * 60 + 120",
      },
    ),
    `INSERT INTO usage_days (tenant_id, user_id, department_id, day, ability, amount, calls)
     SELECT tenant_id, user_id, department_id, day, ability, SUM(amount), COUNT(*) FROM charges
     WHERE id LIKE 'charge${1e12 + first}%' GROUP BY day, department_id, user_id, ability, tenant_id`,
    insert("observations", each(WEEKS), {
      ...owned,
      conversation_id: id("conversation", "serial"),
      project_name: "'贪吃蛇'",
      title: "'让小蛇变长'",
      questions: 3,
      updated_at: "at",
      messages: json(
        Array.from({ length: 6 }, (_, turn) =>
          turn % 2 ? { fromUser: false, text: ANSWER } : { fromUser: true, text: QUESTION },
        ),
      ),
    }),
    insert("audit", each(2), {
      id: id("audit", "serial"),
      tenant_id: "'default'",
      at: "at",
      actor: "'王校长'",
      action: "'user.update'",
      summary: "'修改账号“同学' || n || '”：额度：无 → 500 点'",
    }),
    files("projects", SAVED),
    insert("saved_projects", each(SAVED), {
      id: id("saved", "serial"),
      ...owned,
      name: "'项目' || k",
      file_key: file("projects", "serial"),
      saved_at: "at",
    }),
    insert("canvas_workspaces", each(WORKSPACES), {
      id: id("workspace", `n * ${WORKSPACES} + k`),
      ...owned,
      name: "'海报' || k",
      form: json({ version: 1, fields: {} }),
      last_event: PICTURES,
      updated_at: "at",
      is_deleted: 0,
    }),
    files("canvas/works", PICTURES),
    insert("canvas_records", each(PICTURES), {
      workspace_id: id("workspace", `n * ${WORKSPACES} + k % ${WORKSPACES}`),
      kind: "'asset'",
      id: id("asset", "serial"),
      position: "k",
      made_at: "at",
      record: json({
        asset: {
          id: `«${id("asset", "serial")}»`,
          at: "«=at»",
          name: "校园科技节海报.png",
          medium: "image",
          mime: "image/png",
          bytes: 400_000,
          width: 1024,
          height: 1024,
          hasThumbnail: false,
        },
        key: `«${file("canvas/works", "serial")}»`,
      }),
    }),
    insert("museum_prompts", each(3, oneIn(10)), {
      tenant_id: "'default'",
      id: id("prompt", "serial"),
      added_at: "at",
      status: "'published'",
      ...facets,
      words: `'小蛇' || serial || '${ANSWER}'`,
      record: json({
        id: `«${id("prompt", "serial")}»`,
        fields: {
          title: "小蛇«serial»",
          prompt: ANSWER,
          ...Object.fromEntries(Object.entries(facets).map(([name, sql]) => [name, `«${sql}»`])),
          author: "王校长",
          source: "课堂",
          licence: "CC BY 4.0",
        },
        status: "published",
        revision: 1,
        addedBy: "王校长",
        reviewedBy: "王校长",
        addedAt: "«=at»",
        updatedAt: "«=at»",
      }),
    }),
    insert("robot_agents", people, {
      id: id("agent", "n"),
      ...owned,
      settings: json({ name: "小智", persona: ANSWER }),
      memory: `'${QUESTION}'`,
      memory_revision: 1,
      position: 1,
    }),
    insert("robot_devices", oneIn(10), {
      id: id("device", "n"),
      ...owned,
      agent_id: id("agent", "n"),
      identity: id("identity", "n"),
      salt: `'${HASH}'`,
      mac: "'02:00:00:00:00:01'",
      board: "'bread-compact-wifi'",
      firmware: "'2.4.2'",
      alias: "'机器人' || n",
      bound_at: startOf(now),
      last_seen_at: now - DAY,
    }),
    insert("robot_turns", each(TURNS), {
      agent_id: id("agent", "n"),
      id: id("turn", "serial"),
      device_id: "''",
      device_name: "''",
      day: `'${ROBOT_DAY.slice(0, -1)}' || (k / 5 + 1)`,
      at: "at",
      position: "at",
      is_remembered: 1,
      record: json({
        id: `«${id("turn", "serial")}»`,
        at: "«=at»",
        heard: "今天天气怎么样？",
        reply: QUESTION,
        tools: [],
        interrupted: false,
        timings: { modelMs: 400, speechMs: 300 },
      }),
    }),
    files("works", 5),
    insert("works", each(1), {
      id: id("work", "n"),
      ...owned,
      project_key: `'${PROJECT_KEY}'`,
      slug: id("slug", "n"),
      details: json({
        operationId: `«${id("operation", "n")}»`,
        key: PROJECT_KEY,
        kind: "game",
        title: "贪吃蛇",
        summary: QUESTION,
      }),
      cover_key: file("works", "n * 5 + 4"),
      live_version: 1,
      taken_down: "''",
      created_at: "at",
      submitted_at: `at + n * 31 % ${WEEKS - 1} * ${7 * DAY}`,
    }),
    insert("work_versions", each(2), {
      work_id: id("work", "n"),
      number: "k + 1",
      operation_id: id("operation", "serial"),
      status,
      record: json({
        number: "«=k + 1»",
        status: `«${status}»`,
        reason: "",
        reviewedBy: "",
        submittedAt: "«=at»",
        bytes: 800_000,
        sourceSha256: HASH,
        buildSha256: HASH,
      }),
      source_files: json([{ path: "index.html", bytes: 9000, sha256: HASH }]),
      build_files: json([{ path: "index.html", bytes: 9000, sha256: HASH }]),
      source_key: file("works", "n * 5 + k * 2"),
      build_key: file("works", "n * 5 + k * 2 + 1"),
      preview_slug: id("preview", "serial"),
      preview_until: 0,
    }),
    insert("data_collections", people, {
      id: id("collection", "n"),
      ...owned,
      project_key: `'${PROJECT_KEY}'`,
      project_name: "'贪吃蛇'",
      name: `'${COLLECTION}'`,
      description: "'排行榜'",
    }),
    insert("data_documents", each(DOCUMENTS, `${people} AND n % ${CLASS_SIZE} < 4`), {
      collection_id: id("collection", "n"),
      id: "'score-' || k",
      position: "k + 1",
      value: json({ name: "小明", score: "«=serial»" }),
      bytes: 32,
      updated_at: "at",
    }),
    // These two copy the starter content, whose records the server has written itself.
    insert(
      "lessons",
      `(SELECT * FROM lessons ORDER BY position LIMIT 1) AS starter CROSS JOIN ${oneIn(25)}`,
      {
        tenant_id: "tenant_id",
        id: id("lesson", "n"),
        position: "n + 100",
        record: `REPLACE(record, '"' || id || '"', '"' || ${id("lesson", "n")} || '"')`,
        readmes: "readmes",
      },
    ),
    insert(
      "plugin_releases",
      `(SELECT * FROM plugin_releases ORDER BY position LIMIT 1) AS starter CROSS JOIN ${oneIn(100)}`,
      {
        id: id("release", "n"),
        tenant_id: "tenant_id",
        plugin_id: "plugin_id || n",
        version: "version",
        position: "n + 100",
        manifest: `REPLACE(manifest, '"' || plugin_id || '"', '"' || plugin_id || n || '"')`,
        file_key: "file_key",
        status: "status",
        uploaded_by: "uploaded_by",
        created_at: "created_at",
      },
    ),
    insert(
      "plugin_library",
      `(SELECT plugin_id FROM plugin_releases ORDER BY position LIMIT 2) AS starter CROSS JOIN ${people}`,
      { ...owned, plugin_id: "plugin_id" },
    ),
    "DROP TABLE numbers",
  ];
}
