//! Random changes to what is learnt from.

use fastrand::Rng;

/// Whether a change falls on this example. One that is turned off takes no random number, so that
/// it leaves the rest of a training as it would be without it.
pub(crate) fn draw(share: f32, random: &mut Rng) -> bool {
    share > 0.0 && random.f32() < share
}
