//! `arclet parse`.

use std::io::Write;
use std::num::NonZeroUsize;

use anyhow::Result;
use arclet::{Output, Pipeline, Sentence};
use arclet_files::{Rendering, Source, warn_of_cuts};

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
    /// How many threads parse. The output is the same for any number
    #[arg(long, default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub fn run(Arguments { source, rendering, threads }: Arguments) -> Result<()> {
    let (mut stdout, output) = (std::io::stdout(), rendering.output());
    let model = source.model()?;
    let threads = NonZeroUsize::new(threads.into()).unwrap_or(NonZeroUsize::MIN);
    let pipeline =
        Pipeline::new(source.parser(&model)).threads(threads).keep_tags(source.keep_tags);
    let reader = source.reader(&model)?;
    if output != Output::Svg {
        let render = |batch: Vec<Sentence>| output.render(warn_of_cuts(&batch));
        return source
            .explain(pipeline.run(reader, render, |text| stdout.write_all(text.as_bytes())));
    }

    let mut sentences = Vec::new();
    let keep = |batch| {
        sentences.extend(batch);
        let too_many =
            || std::io::Error::other(format!("a picture holds at most {MOST_PICTURED} sentences"));
        if sentences.len() > MOST_PICTURED { Err(too_many()) } else { Ok(()) }
    };
    source.explain(pipeline.run(reader, |batch| batch, keep))?;
    Ok(output.write(warn_of_cuts(&sentences), stdout)?)
}
