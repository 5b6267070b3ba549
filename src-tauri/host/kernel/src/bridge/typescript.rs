use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::Api;
use crate::Error;

pub(super) struct Signature {
    pub name: &'static str,
    /// Declares the input and output types, and returns their TypeScript names.
    declare: fn(&mut Bindings) -> (String, String),
}

impl Signature {
    pub fn of<Input: TS + 'static, Output: TS + 'static>(name: &'static str) -> Self {
        Self { name, declare: |bindings| (bindings.declare::<Input>(), bindings.declare::<Output>()) }
    }
}

/// The TypeScript side of some [`Api`]s, as one module.
pub struct Bindings {
    config: Config,
    visited: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    commands: String,
    streams: String,
}

impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self {
            // Our 64-bit numbers are times, sizes and counters, all exact as JavaScript numbers.
            config: Config::new().with_large_int("number"),
            visited: HashSet::new(),
            types: BTreeMap::new(),
            commands: String::new(),
            streams: String::new(),
        };
        bindings.declare::<Error>();
        bindings
    }
}

impl Bindings {
    #[must_use]
    pub fn with<S>(mut self, api: &Api<S>) -> Self {
        for (signature, _) in &api.commands {
            let row = self.row(signature, "result");
            self.commands += &row;
        }
        for (signature, _) in &api.streams {
            let row = self.row(signature, "event");
            self.streams += &row;
        }
        self
    }

    pub fn render(self) -> String {
        let Self { commands, streams, .. } = self;
        let types: String = self.types.into_values().collect();
        format!(
            "// Generated from the host's Rust types by `cargo xtask bindings`. Do not edit.\n\n{types}\
             export type Commands = {{\n{commands}}};\n\nexport type Streams = {{\n{streams}}};\n"
        )
    }

    fn row(&mut self, signature: &Signature, output_field: &str) -> String {
        let (input, output) = (signature.declare)(self);
        format!("  \"{}\": {{ params: {input}; {output_field}: {output} }};\n", signature.name)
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
            let earlier = self.types.insert(name.clone(), declaration.clone());
            assert!(earlier.is_none_or(|earlier| earlier == declaration), "two types are named {name}");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}
