//! The effects of Python, JavaScript and TypeScript.
//!
//! `index` goes through the tree once for what each name is bound to. `find` then takes the calls that the language's
//! `table` lists, and `evaluate` works out their arguments on demand. `expression` gives both grammars one shape.

mod bindings;
mod calls;
mod evaluate;
mod expression;
mod find;
mod index;
mod javascript;
mod python;
mod table;
mod value;

pub(super) use self::find::read;
