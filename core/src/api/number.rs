//! Numbers that need no floating point.

use core::fmt;

/// A number with up to three decimals, of at most a billion. It prints as `75` or `20.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Number(pub(super) i64);

impl Number {
    /// The number that is so many thousandths.
    pub const fn from_thousandths(thousandths: i64) -> Self {
        Self(thousandths)
    }

    /// All of it: 20,500 for 20.5.
    pub const fn thousandths(self) -> i64 {
        self.0
    }

    /// Without its decimals: 20 for 20.5.
    pub const fn whole(self) -> i32 {
        (self.0 / 1000) as i32
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let magnitude = self.0.unsigned_abs();
        write!(f, "{sign}{}", magnitude / 1000)?;
        match (magnitude % 1000) as u16 {
            0 => Ok(()),
            part if part % 100 == 0 => write!(f, ".{}", part / 100),
            part if part % 10 == 0 => write!(f, ".{:02}", part / 10),
            part => write!(f, ".{part:03}"),
        }
    }
}
