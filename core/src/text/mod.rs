//! Text, before any network has seen it: characters, spellings, and the forms that input comes in.

pub(crate) mod character;
pub(crate) mod input;
pub(crate) mod source;
pub(crate) mod spelling;
pub(crate) mod unicode;
