//! The best of some scores, and the second best.

use bytemuck::Pod;

/// A class's score.
pub(crate) trait Score: Pod + PartialOrd {
    const LOWEST: Self;
}

impl Score for i16 {
    const LOWEST: Self = Self::MIN;
}

impl Score for f32 {
    const LOWEST: Self = Self::MIN;
}

/// The best of some classes, and the best score among the others. The first class wins a tie.
#[derive(Debug, PartialEq)]
pub(crate) struct TopTwo<S> {
    /// The number of the best class.
    pub class: usize,
    pub best: S,
    pub second: S,
}

impl<S: Score> TopTwo<S> {
    /// Before any class is [considered](Self::consider).
    pub const NONE: Self = Self {
        class: usize::MAX,
        best: S::LOWEST,
        second: S::LOWEST,
    };

    #[inline(always)]
    pub fn consider(&mut self, class: usize, score: S) {
        if score > self.best || self.class == usize::MAX {
            *self = Self {
                class,
                best: score,
                second: self.best,
            };
        } else if score > self.second {
            self.second = score;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn top_two<S: Score>(scores: &[S]) -> TopTwo<S> {
        let mut top = TopTwo::NONE;
        for (class, &score) in scores.iter().enumerate() {
            top.consider(class, score);
        }
        top
    }

    #[test]
    fn the_first_class_wins_a_tie() {
        assert_eq!(
            top_two(&[1i16, 5, 5, 2]),
            TopTwo {
                class: 1,
                best: 5,
                second: 5
            }
        );
    }

    #[test]
    fn some_class_wins_however_bad_the_scores() {
        assert_eq!(top_two(&[i16::MIN; 2]).class, 0);
        assert_eq!(top_two(&[f32::NAN; 2]).class, 0);
    }
}
