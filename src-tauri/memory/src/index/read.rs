//! What the index is asked. No answer holds anything of a secret card but its file's name.

use std::collections::HashSet;
use std::fmt::{self, Display};

use rusqlite::{Params, Row};

use super::{Index, Name};
use crate::Result;
use crate::card::{Flaw, Link, Origin};
use crate::store::shown;
use crate::vocabulary::RETIRED;

/// A card as lists show it.
#[derive(Clone, Debug)]
pub struct Brief {
    pub(crate) n: i64,
    /// From `.pmem`.
    pub(crate) path: String,
    pub id: String,
    pub lore_id: Option<String>,
    pub kind: String,
    pub title: String,
    pub status: String,
    pub priority: String,
    pub summary: String,
    pub updated: String,
    /// Changes with what the card says, and when it is confirmed.
    pub(crate) gist: i64,
    pub is_candidate: bool,
}

pub struct Neighbour {
    pub card: Brief,
    pub relation: String,
    pub origin: Origin,
    pub is_incoming: bool,
}

/// Why a file, or a line of it, is not part of the memory.
pub struct Problem {
    pub file: String,
    pub flaw: Flaw,
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}：{}。{}。", self.file, self.flaw.line, self.flaw.message, self.flaw.fix)
    }
}

impl Brief {
    /// From the project's root.
    pub fn file(&self) -> String {
        shown(&self.path)
    }

    pub fn is_retired(&self) -> bool {
        RETIRED.contains(&&*self.status)
    }

    /// What Lore's clients call it.
    pub fn lore_name(&self) -> &str {
        self.lore_id.as_ref().unwrap_or(&self.id)
    }

    /// What a link to it may say.
    pub fn names(&self) -> [&str; 2] {
        [&self.id, self.lore_name()]
    }
}

fn brief(row: &Row<'_>) -> rusqlite::Result<Brief> {
    Ok(Brief {
        n: row.get(0)?,
        path: row.get(1)?,
        id: row.get(2)?,
        lore_id: row.get(3)?,
        kind: row.get(4)?,
        title: row.get(5)?,
        status: row.get(6)?,
        priority: row.get(7)?,
        summary: row.get(8)?,
        updated: row.get(9)?,
        gist: row.get(10)?,
        is_candidate: row.get(11)?,
    })
}

/// The queries below spell `Origin` and `Name` by their numbers too.
fn origin(number: u8) -> Origin {
    [Origin::Listed, Origin::Mentioned, Origin::Inferred]
        .get(usize::from(number))
        .copied()
        .unwrap_or(Origin::Pointer)
}

fn neighbour(row: &Row<'_>, is_incoming: bool) -> rusqlite::Result<Neighbour> {
    Ok(Neighbour { card: brief(row)?, relation: row.get(12)?, origin: origin(row.get(13)?), is_incoming })
}

impl Index {
    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    /// By its id or its Lore id. It may be a candidate.
    pub fn find(&self, id: &str) -> Result<Option<Brief>> {
        Ok(self
            .rows("SELECT * FROM readable WHERE id = ?1 OR lore_id = ?1 ORDER BY id = ?1", [id], brief)?
            .pop())
    }

    pub fn numbered(&self, n: i64) -> Result<Option<Brief>> {
        Ok(self.rows("SELECT * FROM readable WHERE n = ?1", [n], brief)?.pop())
    }

    /// With the candidates.
    pub fn all(&self) -> Result<Vec<Brief>> {
        self.rows("SELECT * FROM readable", [], brief)
    }

    /// The files that claim `id`, whether or not they can be shown.
    pub fn holders(&self, id: &str) -> Result<Vec<String>> {
        self.rows("SELECT path FROM files WHERE id = ?1 OR lore_id = ?1", [id], |row| row.get(0))
    }

    pub fn is_secret(&self, id: &str) -> Result<bool> {
        Ok(!self
            .rows("SELECT 1 FROM files WHERE (id = ?1 OR lore_id = ?1) AND is_secret", [id], |_| Ok(()))?
            .is_empty())
    }

    /// The files that name `card` in any way, secret ones too.
    pub fn referrers(&self, card: &Brief) -> Result<Vec<String>> {
        self.rows(
            "SELECT DISTINCT path FROM links JOIN files USING (n) WHERE target IN (?1, ?2)",
            card.names(),
            |row| row.get(0),
        )
    }

    /// In the card's own order. Here and below, `GROUP BY` or `IN` would cost a temporary table for each card of a walk.
    pub fn outgoing(&self, card: &Brief) -> Result<Vec<Neighbour>> {
        let select =
            "SELECT cards.*, relation, origin FROM links CROSS JOIN cards ON id = target OR lore_id = target
            WHERE links.n = ?1 AND origin < 3 ORDER BY position";
        let (mut found, mut seen) =
            (self.rows(select, [card.n], |row| neighbour(row, false))?, HashSet::new());
        found.retain(|by| seen.insert((by.card.n, by.relation.clone())));
        Ok(found)
    }

    /// By their ids. With `most`, any so many of them.
    pub fn incoming(&self, card: &Brief, most: Option<u32>) -> Result<Vec<Neighbour>> {
        // With a bare parameter as its limit, SQLite would compile the query again at each use.
        let select = "SELECT cards.*, relation, origin FROM links CROSS JOIN cards USING (n)
            WHERE target = ?1 AND origin < 3 LIMIT +?2";
        let mut found = Vec::new();
        for name in [&card.id].into_iter().chain(&card.lore_id) {
            found.extend(self.rows(select, (name, most.map_or(-1, i64::from)), |row| neighbour(row, true))?);
        }
        found.sort_by(|one, other| (&one.card.id, &one.relation).cmp(&(&other.card.id, &other.relation)));
        found.dedup_by(|one, other| (one.card.n, &one.relation) == (other.card.n, &other.relation));
        Ok(found)
    }

    /// Every link, with the number of the file that has it.
    pub fn links(&self) -> Result<Vec<(i64, Link)>> {
        self.rows(
            "SELECT n, relation, target, origin, line FROM links WHERE origin < 3 ORDER BY n, position",
            [],
            |row| {
                let (origin, line) = (origin(row.get(3)?), row.get::<_, u32>(4)? as usize);
                Ok((row.get(0)?, Link { relation: row.get(1)?, target: row.get(2)?, origin, line }))
            },
        )
    }

    /// The files that have this folded name, and as what.
    pub fn named(&self, name: &str) -> Result<Vec<(i64, Name)>> {
        let kind = |number: u8| {
            [Name::Id, Name::Title, Name::Alias].get(usize::from(number)).copied().unwrap_or(Name::Tag)
        };
        self.rows("SELECT n, min(kind) FROM names WHERE name = ?1 AND kind < 4 GROUP BY n", [name], |row| {
            Ok((row.get(0)?, kind(row.get(1)?)))
        })
    }

    pub fn tagged(&self, folded: &str) -> Result<Vec<Brief>> {
        self.rows(
            "SELECT cards.* FROM names CROSS JOIN cards USING (n) WHERE name = ?1 AND kind = 3",
            [folded],
            brief,
        )
    }

    pub fn titled(&self, folded_part: &str) -> Result<Vec<Brief>> {
        self.rows(
            "SELECT cards.* FROM names CROSS JOIN cards USING (n) WHERE kind = 1 AND instr(name, ?1)",
            [folded_part],
            brief,
        )
    }

    /// Each file that matches, with its BM25. Title, aliases and tags count three times.
    pub fn matching(&self, query: &str) -> Result<Vec<(i64, f64)>> {
        self.rows("SELECT rowid, -bm25(words, 3, 1) FROM words WHERE words MATCH ?1", [query], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }

    /// Each source of each card.
    pub fn sources(&self) -> Result<Vec<(i64, String)>> {
        self.rows("SELECT n, name FROM names CROSS JOIN cards USING (n) WHERE kind = 4", [], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }

    /// Changes when any file's content does.
    pub fn revision(&self) -> Result<i64> {
        let files = self.rows("SELECT n, hash FROM files", [], |row| {
            Ok(row.get::<_, i64>(0)?.wrapping_add(row.get(1)?))
        })?;
        Ok(files.into_iter().fold(0, i64::wrapping_add))
    }

    pub fn problems(&self) -> Result<Vec<Problem>> {
        let flawed = self.rows("SELECT path, flaws FROM files WHERE flaws IS NOT NULL", [], |row| {
            let (file, flaws) = (shown(&row.get::<_, String>(0)?), row.get::<_, String>(1)?);
            let flaws = serde_json::from_str::<Vec<Flaw>>(&flaws).unwrap_or_default().into_iter();
            Ok(flaws.map(move |flaw| Problem { file: file.clone(), flaw }))
        })?;
        let twins = self.rows("SELECT path, id_line, twin FROM files WHERE twin IS NOT NULL", [], |row| {
            let message =
                format!("这张卡片的 id 和 {} 的重复了，所以没有读取它", shown(&row.get::<_, String>(2)?));
            let flaw = Flaw::new(
                row.get::<_, u32>(1)? as usize,
                &message,
                "给其中一张换一个 id，或者把两张合成一张",
            );
            Ok(Problem {
                file: shown(&row.get::<_, String>(0)?),
                flaw: Flaw { code: "duplicate_id".into(), ..flaw },
            })
        })?;
        let mut problems: Vec<_> = flawed.into_iter().flatten().chain(twins).collect();
        problems.sort_by(|one, other| one.file.cmp(&other.file));
        Ok(problems)
    }
}
