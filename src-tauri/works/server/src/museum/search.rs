//! Finding exhibits. It scans for substrings, since a word index misses two-character Chinese words.

use std::collections::BTreeMap;

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::QueryAs;
use sqlx::{Any, FromRow};
use works_wire::Page;
use works_wire::museum::{ExhibitStatus, Facet, MuseumQuery};

use super::store::{self, Stored};
use crate::database::{from_json, to_name};
use crate::paging::{Cursor, page_of};

use crate::{Result, Server, text};

const MOST_WORDS: usize = 5;

/// It takes the parameters up to `$7`, from [`Search::bound`].
macro_rules! matching {
    ($before:expr, $after:expr) => {
        concat!(
            $before,
            " FROM museum_prompts WHERE tenant_id = $1 AND ($2 = '' OR status = $2)
              AND words LIKE $3 ESCAPE '!' AND words LIKE $4 ESCAPE '!' AND words LIKE $5 ESCAPE '!'
              AND words LIKE $6 ESCAPE '!' AND words LIKE $7 ESCAPE '!' ",
            $after
        )
    };
}

pub struct Search<'a> {
    pub server: &'a Server,
    pub tenant_id: &'a str,
    pub status: Option<ExhibitStatus>,
    pub query: &'a MuseumQuery,
}

impl Search<'_> {
    pub async fn page(&self, size: usize) -> Result<Page<Stored>> {
        store::furnish(self.server, self.tenant_id).await?;
        let (Cursor { time, key }, [scene, style, subject]) =
            (Cursor::parse(&self.query.cursor)?, self.filters());
        let select = matching!(
            "SELECT added_at, id, record",
            "AND ($8 = '' OR scene = $8) AND ($9 = '' OR style = $9) AND ($10 = '' OR subject = $10)
             AND (added_at, id) < ($11, $12) ORDER BY added_at DESC, id DESC LIMIT $13"
        );
        let select = self
            .bound(select)
            .bind(scene)
            .bind(style)
            .bind(subject)
            .bind(time)
            .bind(key)
            .bind(size as i64 + 1);
        let rows: Vec<(i64, String, String)> = select.fetch_all(&self.server.pool).await?;
        let Page { items, next } =
            page_of(size, rows, |(time, id, _)| Cursor { time: *time, key: id.clone() });
        let read = |(_, id, record): (i64, String, String)| {
            from_json(&record).inspect_err(|cause| tracing::error!(%cause, id, "unreadable exhibit")).ok()
        };
        Ok(Page { items: items.into_iter().filter_map(read).collect(), next })
    }

    /// How many there are in all, and the choices of scene, style and subject, the commonest first.
    pub async fn facets(&self) -> Result<(i64, [Vec<Facet>; 3])> {
        let select = matching!("SELECT scene, style, subject, COUNT(*)", "GROUP BY scene, style, subject");
        let groups: Vec<(String, String, String, i64)> =
            self.bound(select).fetch_all(&self.server.pool).await?;
        let (filters, mut total) = (self.filters(), 0);
        let mut counts: [BTreeMap<&str, i64>; 3] = Default::default();
        for (scene, style, subject, count) in &groups {
            let values = [scene, style, subject];
            let passes = |which: usize| filters[which].is_empty() || filters[which] == values[which];
            total += if (0..3).all(passes) { *count } else { 0 };
            for which in (0..3).filter(|which| (0..3).all(|other| other == *which || passes(other))) {
                *counts[which].entry(values[which]).or_default() += count;
            }
        }
        let listed = |counts: BTreeMap<&str, i64>| {
            let named = counts.into_iter().filter(|(name, _)| !name.is_empty());
            let mut facets: Vec<_> = named.map(|(name, count)| Facet { name: name.into(), count }).collect();
            facets.sort_by_key(|facet| -facet.count);
            facets
        };
        Ok((total, counts.map(listed)))
    }

    fn filters(&self) -> [&str; 3] {
        [&self.query.scene, &self.query.style, &self.query.subject].map(String::as_str)
    }

    fn bound<T: for<'r> FromRow<'r, AnyRow>>(&self, sql: &'static str) -> QueryAs<'_, Any, T, AnyArguments> {
        let select =
            sqlx::query_as(sql).bind(self.tenant_id).bind(self.status.map(to_name).unwrap_or_default());
        // SQLite refuses a very long pattern.
        let folded: String = text::folded(&self.query.query).chars().take(store::LONGEST_PROMPT).collect();
        let pattern =
            |word: &str| format!("%{}%", word.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
        let words = folded.split_whitespace().chain([""; MOST_WORDS]).take(MOST_WORDS);
        words.map(pattern).fold(select, QueryAs::bind)
    }
}
