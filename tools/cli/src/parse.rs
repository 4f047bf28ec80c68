//! `arclet parse`.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::Result;
use arclet::{Model, Output, Parser, Pipeline, Sentence};
use arclet_files::{Remarks, Rendering, Source};

/// A picture is drawn whole, so its sentences wait in memory.
const MOST_PICTURED: usize = 5000;

const EXAMPLES: &str = "\
Examples:
  echo 'Turn off the light.' | arclet parse
  arclet parse requests.txt --model atis --from lines --to json
  arclet parse test.conllu --from conllu --keep-tags > predicted.conllu
  echo '请打开卧室的灯。' | arclet parse --model zh --to svg > tree.svg";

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

#[derive(clap::Args)]
pub struct Threads {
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
    let model = source.model()?;
    print(
        &source,
        &model,
        source.parser(&model),
        rendering.output(),
        &threads,
    )
}

/// Parses the source with a parser of `model`, and prints the result.
pub fn print(
    source: &Source,
    model: &Model,
    parser: Parser,
    output: Output,
    threads: &Threads,
) -> Result<()> {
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

pub fn write(text: String) -> io::Result<()> {
    io::stdout()
        .write_all(text.as_bytes())
        .map_err(|error| io::Error::new(error.kind(), format!("cannot write the output: {error}")))
}
