//! Stands in for an architecture that this build lacks. Its types have no values, so it takes no
//! room in a model and leaves no code. A blob that needs the real one is refused when it is opened.

use core::convert::Infallible;
use core::marker::PhantomData;

use super::driver::{Driver, Parts, SearchOptions, Work};
use crate::format::memory::Budget;
use crate::format::{Error, Feature, Names, Result};
use crate::network::{Arithmetic, Needs};
use crate::words::Milestone;

#[derive(Clone)]
pub(crate) struct Parser<'a>(Infallible, PhantomData<&'a ()>);

#[derive(Default)]
pub(crate) struct Progress;

impl<'a> Driver<'a> for Parser<'a> {
    type Progress = Progress;

    const MALFORMED: Error = Error::Disabled(Feature::Alloc);

    fn load(_: &Parts<'a>) -> Result<Option<Self>> {
        Ok(None)
    }

    fn labels(&self) -> &Names<'a> {
        match self.0 {}
    }

    fn declare(&self, _: &mut Needs, _: SearchOptions) -> Budget {
        match self.0 {}
    }

    fn run<A: Arithmetic>(
        &self,
        _: &mut Progress,
        _: &mut Work<A>,
        _: Milestone,
    ) -> Result<Milestone> {
        match self.0 {}
    }
}
