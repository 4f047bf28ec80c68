//! `arclet parse` and `arclet match`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use arclet::{Model, Output, Pipeline, Sentence};
use arclet_files::{Rendering, Source, warn_of_cuts};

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

pub fn find(
    Matching {
        source,
        rules,
        threads,
    }: Matching,
) -> Result<()> {
    let mut model = source.model()?;
    if let Some(path) = rules {
        model = arclet_files::with_rules(&model, &path)?;
    }
    ensure!(
        model.core().rules().next().is_some(),
        "{} carries no rules: give --rules FILE",
        source.model
    );
    print(&source, &model, Output::Matches, threads)
}

pub fn run(
    Arguments {
        source,
        rendering,
        threads,
    }: Arguments,
) -> Result<()> {
    print(&source, &source.model()?, rendering.output(), threads)
}

fn print(
    source: &Source,
    model: &Model,
    output: Output,
    Threads { threads }: Threads,
) -> Result<()> {
    let (mut stdout, parser) = (
        std::io::stdout(),
        source.parser(model).matching(output == Output::Matches),
    );
    let threads = NonZeroUsize::new(threads.into()).unwrap_or(NonZeroUsize::MIN);
    let pipeline = Pipeline::new(parser)
        .threads(threads)
        .keep_tags(source.keep_tags);
    let reader = source.reader(model)?;
    if output != Output::Svg {
        let render = |batch: Vec<Sentence>| output.render(warn_of_cuts(&batch));
        let write = |text: String| stdout.write_all(text.as_bytes()).map_err(of_output);
        return source.explain(pipeline.run(reader, render, write));
    }

    let mut sentences = Vec::new();
    let keep = |batch| {
        sentences.extend(batch);
        let too_many =
            || std::io::Error::other(format!("a picture holds at most {MOST_PICTURED} sentences"));
        if sentences.len() > MOST_PICTURED {
            Err(too_many())
        } else {
            Ok(())
        }
    };
    source.explain(pipeline.run(reader, |batch| batch, keep))?;
    Ok(output
        .write(warn_of_cuts(&sentences), stdout)
        .map_err(of_output)?)
}

fn of_output(error: std::io::Error) -> std::io::Error {
    std::io::Error::new(error.kind(), format!("cannot write the output: {error}"))
}
