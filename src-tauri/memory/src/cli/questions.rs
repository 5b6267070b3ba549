//! `recall`, `ask`, and the walks from one card.

use std::collections::BTreeMap;
use std::slice;

use makelore_memory::card::Origin;
use makelore_memory::graph::{Reached, walk};
use makelore_memory::recall::{Format, Reply};
use makelore_memory::vocabulary::{RELATIONS, one_of};
use makelore_memory::{Brief, Memory, Result};
use serde_json::{Value, json};

use super::arguments::{Output, Question};
use super::{said_as_json, say, say_all};

pub fn answer(memory: &Memory, question: &Question) -> Result<()> {
    match question {
        Question::Recall { budget, output } => {
            say(memory.overview(output.format())?.within(budget.budget, output.format())?)
        }
        Question::Ask { query, limit, budget, output } => {
            say(memory.ask(&query.join(" "), *limit)?.within(budget.budget, output.format())?)
        }
        Question::Related { id, depth, relation, output } => {
            related(memory, &memory.get(id)?, *depth, relation.as_deref(), output)?
        }
        Question::Trace { id, output } => {
            let card = memory.get(id)?;
            show(memory, &card, "evidence", &memory.evidence(&card)?, output, "没有和它相连的决定或记录。")?;
        }
        Question::Impact { id, depth, output } => {
            let card = memory.get(id)?;
            show(memory, &card, "affected", &memory.impact(&card, *depth)?, output, "没有卡片指向它。")?;
        }
        Question::Config => {
            memory.config_json().err().into_iter().for_each(|error| eprintln!("{error}"));
            say(format_args!("{:#}", json!(memory.config()?)));
        }
    }
    Ok(())
}

fn as_json(card: &Brief) -> Value {
    json!({ "id": card.id, "type": card.kind, "title": card.title, "status": card.status, "file": card.file() })
}

fn related(
    memory: &Memory,
    card: &Brief,
    depth: usize,
    relation: Option<&str>,
    output: &Output,
) -> Result<()> {
    let relation = relation.map(|relation| if relation == "related" { "related_to" } else { relation });
    relation
        .into_iter()
        .try_for_each(|relation| one_of("关系", relation, &[&RELATIONS[..], &["next_step_of"]].concat()))?;
    let next = |card: &Brief| {
        Ok(memory
            .neighbours(card)?
            .into_iter()
            .filter(|by| relation.is_none_or(|wanted| by.relation == wanted))
            .collect::<Vec<_>>())
    };
    // Two cards may be linked in several ways, and the card's own links are all shown.
    let own = next(card)?.into_iter().map(|by| Reached { by, via: card.id.clone(), distance: 1 });
    let steps: Vec<_> = own
        .chain(
            walk(slice::from_ref(card), depth, usize::MAX, next)?
                .into_iter()
                .filter(|step| step.distance > 1),
        )
        .collect();
    let (mut by_type, mut sure, mut unsure) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
    for Reached { by, distance, via } in &steps {
        let (source, confidence) = match by.origin {
            Origin::Inferred => ("inferred", 0.8),
            Origin::Mentioned => ("mention", 1.0),
            Origin::Listed | Origin::Pointer => ("explicit", 1.0),
        };
        let mut edge = json!({
            "direction": if by.is_incoming { "in" } else { "out" },
            "target_id": by.card.id, "target_title": by.card.title, "target_type": by.card.kind,
            "target_status": by.card.status, "source": source, "confidence": confidence,
        });
        if *distance > 1 {
            (edge["distance"], edge["via"]) = (json!(distance), json!(via));
        }
        by_type.entry(&by.relation).or_default().push(edge.clone());
        if by.origin == Origin::Inferred { &mut unsure } else { &mut sure }.push(edge);
    }
    let report = json!({ "card": as_json(card), "total_edges": steps.len(), "edges_by_type": by_type, "high_confidence": sure, "needs_review": unsure });
    if said_as_json(output, &report) {
        Ok(())
    } else {
        show(memory, card, "", &steps, output, "它还没有和别的卡片相连。")
    }
}

fn show(
    memory: &Memory,
    card: &Brief,
    key: &str,
    steps: &[Reached],
    output: &Output,
    if_none: &str,
) -> Result<()> {
    let cards = || [card].into_iter().chain(steps.iter().map(|step| &step.by.card));
    match output.format() {
        Format::Json => {
            let step = |Reached { by, via, distance }: &Reached| {
                let mut step = as_json(&by.card);
                (step["relation"], step["via"], step["distance"]) =
                    (json!(by.relation), json!(via), json!(distance));
                step
            };
            said_as_json(
                output,
                &json!({ "card": as_json(card), key: steps.iter().map(step).collect::<Value>() }),
            );
        }
        Format::Paths => say_all(cards().map(Brief::file), ""),
        Format::Pack => {
            let whole = |card: &Brief| {
                Ok(format!(
                    "## {} [{}]\n{}\n\n{}\n",
                    card.title,
                    card.id,
                    card.file(),
                    memory.card(card)?.body
                ))
            };
            say_all(cards().map(whole).collect::<Result<Vec<_>>>()?, "");
        }
        Format::Compact => {
            say(format_args!("{} [{}]  {}", card.title, card.id, card.file()));
            let line = |Reached { by, via, distance }: &Reached| {
                let (arrow, via) = (
                    if by.is_incoming { "←" } else { "→" },
                    (*distance > 1).then(|| format!("（经 {via}）")),
                );
                let summary = Some(format!("\n    {}", by.card.summary))
                    .filter(|_| key == "evidence" && !by.card.summary.is_empty());
                format!(
                    "  {arrow} {} {} [{}]{}{}",
                    by.relation,
                    by.card.title,
                    by.card.id,
                    via.unwrap_or_default(),
                    summary.unwrap_or_default()
                )
            };
            say_all(steps.iter().map(line), if_none);
        }
    }
    Ok(())
}
