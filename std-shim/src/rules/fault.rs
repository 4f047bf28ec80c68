//! What is wrong with a line of rules.

/// A problem, and its place.
pub(super) struct Fault {
    /// In bytes from the start of the line.
    offset: usize,
    problem: String,
}

pub(super) type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn at(offset: usize, problem: impl Into<String>) -> Self {
        Self {
            offset,
            problem: problem.into(),
        }
    }

    /// The problem, after its column in `line`.
    pub fn describe(self, line: &str) -> String {
        let column = 1 + line[..self.offset].chars().count();
        format!("column {column}: {}", self.problem)
    }
}
