use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::Api;
use crate::Error;

/// The TypeScript map that lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Table {
    Commands,
    Streams,
    Uploads,
    Downloads,
}

pub(super) struct Signature {
    pub name: &'static str,
    table: Table,
    /// Declares the input and output types, and returns their TypeScript names.
    declare: fn(&mut Bindings) -> (String, String),
}

impl Signature {
    pub fn of<Input: TS + 'static, Output: TS + 'static>(name: &'static str, table: Table) -> Self {
        Self { name, table, declare: |bindings| (bindings.declare::<Input>(), bindings.declare::<Output>()) }
    }
}

/// The TypeScript side of some [`Api`]s, as one module.
pub struct Bindings {
    config: Config,
    visited: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    tables: BTreeMap<Table, String>,
}

impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self {
            // Our 64-bit numbers are times, sizes and counters, all exact as JavaScript numbers.
            config: Config::new().with_large_int("number"),
            visited: HashSet::new(),
            types: BTreeMap::new(),
            tables: BTreeMap::new(),
        };
        bindings.declare::<Error>();
        bindings
    }
}

impl Bindings {
    #[must_use]
    pub fn with<S>(mut self, api: &Api<S>) -> Self {
        let streams = api.streams.iter().map(|(signature, _)| signature);
        for Signature { name, table, declare } in
            api.commands.iter().map(|(signature, _)| signature).chain(streams)
        {
            let (input, output) = declare(&mut self);
            let output = match table {
                Table::Commands | Table::Uploads => format!("; result: {output}"),
                Table::Streams => format!("; event: {output}"),
                Table::Downloads => String::new(),
            };
            *self.tables.entry(*table).or_default() +=
                &format!("  \"{name}\": {{ params: {input}{output} }};\n");
        }
        self
    }

    /// `T` and all that it holds, for a page that calls no host.
    pub fn types_only<T: TS + 'static>() -> String {
        let mut bindings = Self { types: BTreeMap::new(), visited: HashSet::new(), ..Self::default() };
        bindings.declare::<T>();
        format!("{}\n", bindings.render().trim_end())
    }

    pub fn render(self) -> String {
        let types: String = self.types.into_values().collect();
        let tables =
            self.tables.iter().map(|(table, rows)| format!("export type {table:?} = {{\n{rows}}};\n"));
        let tables = tables.collect::<Vec<_>>().join("\n");
        format!("// Generated from the Rust types by `cargo xtask bindings`. Do not edit.\n\n{types}{tables}")
    }

    fn declare<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        // Only derived types have a path; the others are TypeScript's own.
        if T::output_path().is_some() {
            let name = T::ident(&self.config);
            let declaration =
                format!("{}export {}\n\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            // ts-rs spreads even a short comment over three lines.
            let declaration = declaration.replace("/**\n * ", "/** ").replace("\n */", " */");
            let earlier = self.types.insert(name.clone(), declaration.clone());
            assert!(earlier.is_none_or(|earlier| earlier == declaration), "two types are named {name}");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}
