//! `arclet parse` and `arclet match`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use arclet::{Model, Output, Pipeline, Sentence};
use arclet_files::{Remarks, Rendering, Source};

/// A picture is drawn whole, so its sentences wait in memory.
const MOST_PICTURED: usize = 5000;

const EXAMPLES: &str = "\
Examples:
  echo 'Turn off the light.' | arclet parse
  arclet parse requests.txt --model atis --from lines --to json
  arclet parse test.conllu --from conllu --keep-tags > predicted.conllu
  echo '请打开卧室的灯。' | arclet parse --model zh --to svg > tree.svg";

const MATCH_EXAMPLES: &str = "\
Examples:
  echo 'command: {upos:VERB}=action >obj {}=thing' > my.rules
  echo 'dim the lamp in the bedroom' | arclet match --rules my.rules";

/// Find the words, tags and trees of a text
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    rendering: Rendering,
    #[command(flatten)]
    threads: Threads,
}

/// Find where patterns fit the trees of a text, and print one JSON line a match
#[derive(clap::Args)]
#[command(after_help = MATCH_EXAMPLES)]
pub struct Matching {
    #[command(flatten)]
    source: Source,
    /// One `name: pattern` a line [default: the rules that the blob carries]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
struct Threads {
    /// How many threads parse. The output is the same for any number
    #[arg(long, default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

impl Threads {
    fn count(&self) -> NonZeroUsize {
        NonZeroUsize::new(self.threads.into()).unwrap_or(NonZeroUsize::MIN)
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments {
        source,
        rendering,
        threads,
    } = arguments;
    print(&source, &source.model()?, rendering.output(), &threads)
}

pub fn run_match(arguments: Matching) -> Result<()> {
    let Matching {
        source,
        rules,
        threads,
    } = arguments;
    let mut model = source.model()?;
    if let Some(path) = rules {
        model = arclet_files::with_rules(&model, &path)?;
    }
    ensure!(
        model.core().rules().next().is_some(),
        "{} carries no rules: give --rules FILE",
        source.model
    );
    print(&source, &model, Output::Matches, &threads)
}

/// Parses the source, and prints the result.
fn print(source: &Source, model: &Model, output: Output, threads: &Threads) -> Result<()> {
    let mut parser = source
        .parser(model)
        .matching(output == Output::Matches)
        .keep_going(true);
    if output == Output::Matches {
        // Rules work out for themselves what they test.
        parser = parser.morphology(false);
    }
    let pipeline = Pipeline::new(parser)
        .threads(threads.count())
        .keep_tags(source.keep_tags);
    let reader = source.reader(model)?;
    let known_tags = source.known_tags(model)?;
    let render = |sentences: Vec<Sentence>| {
        let remarks = Remarks::on(&sentences, known_tags.as_ref());
        (output.render(&sentences), remarks)
    };
    let mut all_remarks = Remarks::default();
    let mut deliver = |(text, remarks)| {
        all_remarks.tell(remarks);
        write(text)
    };

    if output == Output::Svg {
        let mut pictured = Vec::new();
        let keep = |batch| add_to_picture(&mut pictured, batch);
        source.explain(pipeline.run(reader, |batch| batch, keep))?;
        deliver(render(pictured))?;
    } else {
        source.explain(pipeline.run(reader, render, deliver))?;
    }
    all_remarks.conclude()
}

fn add_to_picture(pictured: &mut Vec<Sentence>, batch: Vec<Sentence>) -> io::Result<()> {
    pictured.extend(batch);
    if pictured.len() > MOST_PICTURED {
        let problem = format!("a picture holds at most {MOST_PICTURED} sentences");
        return Err(io::Error::other(problem));
    }
    Ok(())
}

fn write(text: String) -> io::Result<()> {
    io::stdout()
        .write_all(text.as_bytes())
        .map_err(|error| io::Error::new(error.kind(), format!("cannot write the output: {error}")))
}
