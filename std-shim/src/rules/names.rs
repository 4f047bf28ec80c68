//! Finds the misspelt tags and labels in a pattern, which would otherwise just never match.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, RepetitionKind, Span};

use super::automaton::Automaton;

/// The alternatives of a longer expression are not checked one by one, because each check compiles
/// the whole of it.
const LONGEST_PROBED: usize = 1024;

/// <https://universaldependencies.org/u/pos/>
const UNIVERSAL_TAGS: &str =
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";
/// <https://universaldependencies.org/u/dep/>
const UNIVERSAL_RELATIONS: &str = "acl advcl advmod amod appos aux case cc ccomp clf compound conj \
    cop csubj dep det discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod \
    obj obl orphan parataxis punct reparandum root vocative xcomp";
/// Those that several treebanks share, and those of the shipped models' treebanks.
const SUBTYPES: &str = "acl:relcl advcl:relcl advmod:emph advmod:lmod aux:pass cc:preconj \
    compound:ext compound:lvc compound:prt compound:redup compound:svc csubj:outer csubj:pass \
    det:numgov det:nummod det:poss det:predet discourse:sp expl:impers expl:pass expl:pv \
    flat:foreign flat:name mark:adv mark:rel nmod:desc nmod:npmod nmod:poss nmod:tmod nmod:unmarked \
    nsubj:outer nsubj:pass nummod:gov obl:agent obl:arg obl:lmod obl:npmod obl:patient obl:tmod \
    obl:unmarked";

/// The names that one kind of test can meet.
pub(super) struct Names<'m> {
    /// `tag`, `label` or `feature`.
    kind: &'static str,
    /// The model's. One with no tagger has no tags, and takes any.
    known: &'m [&'m str],
    /// Those that other models have, so that rules may mention them beside this one's.
    standard: Vec<String>,
}

impl<'m> Names<'m> {
    pub fn tags(known: &'m [&'m str]) -> Self {
        Self {
            kind: "tag",
            known,
            standard: UNIVERSAL_TAGS.split(' ').map(String::from).collect(),
        }
    }

    pub fn labels(known: &'m [&'m str]) -> Self {
        let mut standard: Vec<_> = SUBTYPES.split(' ').map(String::from).collect();
        for relation in UNIVERSAL_RELATIONS.split(' ') {
            // The second stands for any subtype, as in `obj:.*`.
            standard.extend([relation.into(), format!("{relation}:x")]);
        }
        Self {
            kind: "label",
            known,
            standard,
        }
    }

    pub fn features(known: &'m [&'m str]) -> Self {
        Self {
            kind: "feature",
            known,
            standard: Vec::new(),
        }
    }

    /// Refuses an expression that names something which the model lacks. `automaton` is the
    /// expression's, and `written` is how the rule has it.
    pub fn check(
        &self,
        expression: &str,
        automaton: &Automaton,
        written: &str,
    ) -> Result<(), String> {
        let is_list = expression
            .chars()
            .all(|next| next.is_alphanumeric() || "|:_".contains(next));
        let lacking = if self.known.is_empty() {
            None
        } else if is_list {
            let mut names = expression.split('|');
            names
                .find(|name| !self.known.contains(name))
                .map(String::from)
        } else if self.known.iter().any(|name| automaton.accepts(name)) {
            // With no standard to go by, a part that only other models have looks misspelt.
            self.misspelt_part(expression)
                .filter(|_| !self.standard.is_empty())
        } else {
            Some(written.into())
        };
        let Some(lacking) = lacking else {
            return Ok(());
        };
        let mut known = self.known.to_vec();
        known.sort_unstable();
        Err(format!(
            "the model has no {} {lacking}; it has {}",
            self.kind,
            known.join(" ")
        ))
    }

    /// An alternative, or an optional group, by which no name of any model can match.
    fn misspelt_part(&self, expression: &str) -> Option<String> {
        if expression.len() > LONGEST_PROBED {
            return None;
        }
        let tree = Parser::new().parse(expression).ok()?;
        let matches_nothing = |probe: &Probe| {
            let mut names = self
                .known
                .iter()
                .copied()
                .chain(self.standard.iter().map(String::as_str));
            Automaton::new(&probe.expression)
                .is_ok_and(|automaton| !names.any(|name| automaton.accepts(name)))
        };
        let probe = probes(&tree, expression)
            .into_iter()
            .find(matches_nothing)?;
        Some(probe.part.trim_start_matches("(?i)").into())
    }
}

/// An expression that is narrowed to the matches which go through one of its parts.
struct Probe<'e> {
    expression: String,
    part: &'e str,
}

/// A probe for each alternative and each optional group in `tree`, which is a piece of `source`.
fn probes<'e>(tree: &Ast, source: &'e str) -> Vec<Probe<'e>> {
    let text = |span: &Span| &source[span.start.offset..span.end.offset];
    // The probes of a piece of `tree`, with the rest of `tree` around them.
    let within = |piece: &Ast| {
        let before = &source[tree.span().start.offset..piece.span().start.offset];
        let after = &source[piece.span().end.offset..tree.span().end.offset];
        probes(piece, source).into_iter().map(move |probe| Probe {
            expression: [before, &probe.expression, after].concat(),
            ..probe
        })
    };
    // The probes of a piece that is taken in place of `tree`, and then one for the piece itself.
    let instead = |piece: &Ast, flags: &str| {
        let part = text(piece.span());
        let mut probes = probes(piece, source);
        if !part.is_empty() {
            let expression = part.into();
            probes.push(Probe { expression, part });
        }
        for probe in &mut probes {
            probe.expression.insert_str(0, flags);
        }
        probes
    };

    match tree {
        Ast::Concat(concat) => concat.asts.iter().flat_map(within).collect(),
        Ast::Group(group) => within(&group.ast).collect(),
        Ast::Repetition(repetition)
            if repetition.op.kind == RepetitionKind::ZeroOrOne
                && matches!(*repetition.ast, Ast::Group(_)) =>
        {
            instead(&repetition.ast, "")
        }
        Ast::Alternation(alternation) => {
            let mut all = Vec::new();
            // A flag such as `(?i)` holds in the later alternatives too.
            let mut flags = String::new();
            for branch in &alternation.asts {
                all.extend(instead(branch, &flags));
                let items = match branch {
                    Ast::Concat(concat) => &concat.asts[..],
                    single => std::slice::from_ref(single),
                };
                let set = items.iter().filter(|item| matches!(item, Ast::Flags(_)));
                flags.extend(set.map(|item| text(item.span())));
            }
            all
        }
        _ => Vec::new(),
    }
}
